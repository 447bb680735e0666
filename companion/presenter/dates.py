"""A day as people write it. Persian has its own calendar."""

from datetime import date

from companion.presenter.words import Words

SOLAR_MONTHS = "فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند".split()  # noqa: SIM905


def day(w: Words, when: date) -> str:
    if w.language != "fa":
        return f"{when.day} {when:%b %Y}"
    import jdatetime

    solar = jdatetime.date.fromgregorian(date=when)
    return w.digits(f"{solar.day} {SOLAR_MONTHS[solar.month - 1]} {solar.year}")
