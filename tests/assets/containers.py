"""The kinds that are open above, and hold what is dropped into them."""

OPEN_CONTAINERS = (
    "bowl",
    "mug",
    "cup",
    "glass",
    "jar",
    "pot",
    "basket",
    "laundry_basket",
    "bin",
    "cardboard_box",
    "crate",
)
