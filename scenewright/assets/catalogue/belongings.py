"""Small things that lie about a home."""

from typing import Annotated

from scenewright.assets.kit import Kit, Solid, box, join, kind, sphere


def _book(depth: float, width: float, thickness: float) -> tuple[Solid, Solid]:
    """Cover and pages, lying flat with the spine at the front."""
    boards = [box(depth, width, rise, 0.1) for rise in ((0, 0.3), (thickness - 0.3, thickness))]
    cover = join([*boards, box((depth / 2 - 0.4, depth / 2), width, (0.2, thickness - 0.2), 0.1)]).as_box()
    return cover, box(depth - 0.8, width - 0.8, (0.3, thickness - 0.3), 0).trim()


@kind("novel, hardback, textbook", mass=0.6)
def book(
    kit: Kit,
    width: Annotated[float, 12, 40] = 23,
    depth: Annotated[float, 9, 30] = 16,
    height: Annotated[float, 1, 8] = 3.2,
) -> None:
    """A cloth-bound book, lying flat."""
    cover, pages = _book(depth, width, height)
    kit.add("linen", cover, color="#9e4434")
    kit.add("paper", pages)
    label = box((depth * -0.18, depth * 0.18), (width * 0.1, width * 0.26), (height, height + 0.03), 0)
    kit.add("paper", label.trim())
    kit.surface("top", depth - 0.5, width - 0.5, height)


@kind("stack of books, pile of books, book pile", mass=2.2)
def book_stack(kit: Kit) -> None:
    """Three books in a loose pile."""
    z = 0.0
    for color, size, yaw in (
        ("#2f4c55", (20, 27, 3), 0),
        ("#d9b36a", (18, 25, 2.4), 7),
        ("#b5563a", (15, 22, 2.8), -8),
    ):
        cover, pages = (solid.turned(yaw=yaw).at(z=z) for solid in _book(*size))
        kit.add("linen", cover, color=color)
        kit.add("paper", pages)
        z += size[2]
    kit.surface("top", 11.5, 19, z)


@kind("teddy, bear, stuffed animal, soft toy, plush toy, toy", mass=0.4, uniform=True, front=True)
def teddy_bear(kit: Kit, height: Annotated[float, 15, 90] = 30) -> None:
    """A teddy bear, sitting up."""
    body = sphere(7.5, 16).stretched(0.92, 1, 1.25).at(-2, 0, 8).flattened().as_hull()
    legs = sphere(3.4, 12).stretched(2, 1, 1).turned(yaw=24).at(5, 6, 3).flattened().as_hull().pair()
    arms = sphere(2.6, 12).stretched(2.2, 1, 1).turned(-35, 50).at(1, 7.5, 12).pair()
    ears = sphere(2.5, 12).stretched(0.55, 1, 1).at(-1.5, 5, 27.5).pair()
    kit.add("wool", join([body, legs, arms, ears, sphere(6.6, 16).at(-1, 0, 22)]).scaled(height / 30), color="#b9854f")
    kit.add("wool", sphere(2.9, 12).at(4.2, 0, 20.6).scaled(height / 30), color="#ecd9b8")
    face = sphere(0.65).at(4.6, 2.5, 23.9).pair() + sphere(0.9).at(6.7, 0, 21.5)
    kit.add("rubber", face.scaled(height / 30).trim())
