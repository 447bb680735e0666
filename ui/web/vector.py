"""A figure as SVG elements, each a tag, its attributes and its children. The page makes them, so text stays text."""

from typing import TypeAlias

from ui.figures import Figure, Label, Shape, Slab, Stamp, Stroke, Target
from ui.theme import Colour

Element: TypeAlias = tuple[str, dict[str, object], list["Element | str"]]
TYPE_SIZE = 20  # browsers will not draw type as small as a cell, so it is drawn at this size and scaled down


def css(colour: Colour) -> str:
    return "#" + bytes(round(255 * part) for part in colour).hex()


def _box(x: float, y: float, width: float, height: float) -> dict[str, object]:
    sides = {"x": x - width / 2, "y": y - height / 2, "width": width, "height": height}
    return {name: round(value, 3) for name, value in sides.items()}


def element(shape: Shape) -> Element:
    if isinstance(shape, Stamp):
        at = {"href": f"#{shape.name}", "x": round(shape.x, 3), "y": round(shape.y, 3)}
        return "use", at | ({"class": "arrived"} if shape.arrived else {}), []
    colour = css(shape.colour)
    if isinstance(shape, Label):
        transform = f"translate({shape.x:.3f} {shape.y:.3f}) scale({shape.size / TYPE_SIZE:.4f})"
        return "text", {"transform": transform, "y": 7, "fill": colour}, [shape.text]
    if isinstance(shape, Slab):
        x, y, width, height, radius, _, line = shape
        paint = {"fill": "none", "stroke": colour, "stroke-width": line} if line else {"fill": colour}
        return "rect", {**_box(x, y, width - line, height - line), "rx": round(radius - line / 2, 3), **paint}, []
    points = " ".join(f"{x:.3f},{y:.3f}" for x, y in shape.points)
    if isinstance(shape, Stroke):
        return "polyline", {"points": points, "fill": "none", "stroke": colour, "stroke-width": shape.thickness}, []
    return "polygon", {"points": points, "fill": colour}, []


def _target(target: Target, first: bool) -> Element:
    """Of several with one id, a screen reader is given the first."""
    told = {"role": "button", "tabindex": 0, "aria-label": target.spoken} if first else {}
    return "rect", {"class": "target", **_box(*target[2:]), "data-tap": target.id, **told}, []


def fields(figure: Figure) -> dict[str, object]:
    touchable = [target for target in figure.targets if target.spoken]
    firsts = {target.id: target for target in reversed(touchable)}
    origin: list[Element] = [("rect", {"class": "origin", **_box(*figure.origin, 1, 1)}, [])] if figure.origin else []
    return {
        "box": [round(side, 3) for side in figure[:4]],
        "shapes": [*map(element, figure.shapes), *origin],
        "targets": [_target(target, target is firsts[target.id]) for target in touchable],
    }
