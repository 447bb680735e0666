"""The page under clumsy fingers, and on phones and televisions that differ from this browser."""

import os
import re
from random import Random

import pytest

from companion.history import Keeping
from companion.loop.commands import Do
from companion.match import Match
from companion.rules import GAMES, Phase
from tests.companion.loop.by_hand import some_deal
from tests.companion.phones.served import ask, until
from tests.companion.presenter.seat import sensible_move
from ui.web.files import page_files

pytest.importorskip("playwright")
from tests.companion.phones.handset import Handset


class Clumsy:
    def __init__(self, phone, rng):
        self.phone, self.page, self.rng = phone, phone.page, rng

    def twice(self, id):
        key = self.page.locator(f'[data-tap="{id}"]').first
        key.tap(trial=True)
        box = key.bounding_box()
        self.page.evaluate(TWICE, [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def tap(self, id, then):
        """With a fumble, now and then. `then` is the kind of view that one tap leads to."""
        luck = self.rng.random()
        if luck < 0.06:
            self.page.reload()
        elif luck < 0.12 and self.page.locator("[data-tap=menu]").count():
            self.phone.tap("menu").shows("menu").page.go_back()
        self.twice(id) if luck > 0.6 and not id.startswith("deal-") else self.phone.tap(id)
        self.phone.shows(then)


# In the page itself, so that a busy machine cannot stretch the time between the two.
TWICE = """async ([clientX, clientY]) => {
  for (const pause of [150, 0]) {
    const at = { clientX, clientY, bubbles: true, detail: 1 };
    const target = document.elementFromPoint(clientX, clientY);
    target.dispatchEvent(new PointerEvent("pointerdown", at));
    target.dispatchEvent(new MouseEvent("click", at));
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}"""


@pytest.mark.long
def test_a_game_with_double_taps_backs_and_reloads_is_what_single_taps_give(browser, serve):
    served, rng, game = serve(), Random(5), GAMES["classic"]
    served.tell(Do(Match.new_game, "classic", 2, ("Ann", "Bo")))
    state = served.history.state
    with Handset(browser, served.url) as phone:
        player = Clumsy(phone, Random(6))
        while state.round < 2:
            if state.phase is Phase.DEAL:
                deal = tuple(tuple(sorted(tiles)) for tiles in some_deal(game, state, rng))
                for left, tile in enumerate(tile for tiles in deal for tile in tiles):
                    player.tap(f"deal-{tile}", "enter-deal")
                    phone.says(f"deal: {19 - left}." if left < 19 else "Check the deal")
                player.tap("done", "enter-take")
                state = game.deal(state, deal)
            else:
                move = sensible_move(game, state, rng)
                player.tap(f"take-{move.source}-{move.colour}", "enter-place")
                state = game.apply(state, move)
                player.tap(f"to-{move.to}", "enter-take" if state.phase is Phase.DRAFT else "round-end")
                if state.phase is Phase.TILING:
                    state = game.end_round(state)
                    player.tap("skip", "enter-deal")
            until(lambda state=state: served.history.state == state)


def test_a_double_tap_on_the_floor_key_enters_one_board_and_a_reload_keeps_the_cells(browser, serve):
    served = serve()
    served.tell(Do(Match.new_game, "classic", 2, ("Ann", "Bo"), keeping=Keeping.PAD))
    with Handset(browser, served.url) as phone:
        phone.tap("wall-0-0").says("On the wall: +1").page.reload()
        phone.says("On the wall: +1")
        Clumsy(phone, None).twice("floor-0")
        phone.says("second tap", "#trouble").says("Bo", "h1")
        assert served.history.counted == (0,)
        phone.tap("seat", "seat-1", "seat", "rename").page.get_by_role("textbox").fill("Bobb")
        phone.page.reload()
        assert phone.shows("keyboard").page.get_by_role("textbox").input_value() == "Bobb"


def test_a_photo_that_did_not_arrive_is_sent_again_as_bytes(browser, serve, tmp_path):
    (photo := tmp_path / "photo.jpg").write_text("no picture")
    with Handset(browser, serve().url) as phone:
        sent = []

        def lose_the_first(route):
            sent.append(route.request.post_data)
            route.continue_() if sent[1:] else route.abort()

        phone.page.route("**/photo?*", lose_the_first)
        phone.tap("photos").upload(photo).says("being sent again", "#trouble").says("no picture that", "#trouble")
        assert sent == ["no picture"] * 2


def test_a_gallery_goes_in_the_order_of_its_dates_from_an_input_that_is_in_the_page(browser, serve, tmp_path):
    for name, date in (("a", 3), ("b", 1), ("c", 2)):
        (photo := tmp_path / f"{name}.jpg").write_text(name)
        os.utime(photo, (date * 10**8,) * 2)
    with Handset(browser, serve().url) as phone:
        sent = []
        phone.page.on("request", lambda request: "/photo?" in request.url and sent.append(request.post_data))
        with phone.page.expect_file_chooser() as chooser:
            phone.tap("photos", "choose-photos")
        assert chooser.value.element.evaluate("input => input.isConnected")
        chooser.value.set_files(sorted(tmp_path.glob("*.jpg")))
        phone.says("a.jpg", "#trouble")
        assert sent == ["b", "c", "a"]


def test_a_frame_is_encoded_without_waiting_for_idle_time(browser, serve):
    with Handset(browser, serve().url) as phone:
        encoded = phone.page.evaluate("""async () => {
          HTMLCanvasElement.prototype.toBlob = () => { throw new Error("it waits for idle time"); };
          const blob = await (await import("./jpeg.js")).jpeg(new ImageData(64, 48), 32, 0.8);
          return [blob.type, (await createImageBitmap(blob)).width];
        }""")
        assert encoded == ["image/jpeg", 32]


def test_a_player_is_told_when_the_page_cannot_keep_the_phone_awake(browser, serve):
    served = serve()
    served.tell(Do(Match.new_game, "classic", 2))
    with Handset(browser, served.url.replace("127.0.0.1", "table.test")) as phone:
        phone.sit(0, "Ann").says("Keep this", "#trouble")


def test_the_voice_is_woken_by_the_first_tap_after_a_reload(browser, serve):
    with Handset(browser, serve().url) as phone:
        phone.context.add_init_script(
            "heard = []; speechSynthesis.getVoices = () => []; speechSynthesis.speak = ({ text }) => heard.push(text)"
        )
        phone.page.reload()
        phone.page.get_by_role("button", name="Read aloud").tap()
        phone.page.reload()
        assert phone.tap("menu").page.evaluate("heard") == [""]


WIDE_FIRST = """() => {
  const labels = { wide: "camera2 2, facing back", main: "camera2 0, facing back", front: "camera2 1, facing front" };
  window.opened = [];
  navigator.mediaDevices.enumerateDevices = async () =>
    Object.entries(labels).map(([deviceId, label]) => ({ deviceId, label }));
  navigator.mediaDevices.getUserMedia = async ({ video }) => {
    opened.push(video.deviceId?.exact ?? "wide");
    const canvas = document.createElement("canvas");
    canvas.getContext("2d");
    const stream = canvas.captureStream();
    Object.defineProperty(stream.getVideoTracks()[0], "label", { value: labels[opened.at(-1)] });
    return stream;
  };
}"""


def test_the_main_lens_is_taken_when_a_phone_gives_its_wide_one(browser, serve):
    with Handset(browser, serve().url) as phone:
        phone.page.evaluate(WIDE_FIRST)
        phone.tap("phone-camera", "film").shows("aiming")
        assert phone.page.evaluate("opened") == ["wide", "main"]


def test_the_scripts_have_nothing_that_a_television_with_chromium_79_lacks():
    newer = re.compile(rb"\?\.|\?\?|\|\|=|&&=|#\w+\(|replaceChildren|replaceAll|\.at\(|AbortSignal\.")
    assert {
        name: found
        for name, file in page_files().items()
        if name.endswith(".js") and (found := newer.findall(file.content))
    } == {}


def test_a_link_to_a_game_that_has_gone_gives_a_sentence(serve):
    response = ask(f"{serve().url}result.png?game=7", Accept="text/html,*/*")
    assert (response.status, response.read()) == (404, b"That game is no longer among the finished games.")
