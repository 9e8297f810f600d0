# Starting scenes, beside the templates. Things are put at fixed places, so that a change to the solver changes no scene.
# These views look along -X: left is +Y, and the front is +X.
format: 1
scenes:
  office:
    template: living_room
    view: &into_the_room [[720, 0, 380], [-30, 0, 70]]
    setup:
    - &clear_the_room
      remove: {target: [yellow cushion, white cushion, books, table lamp, succulent, tv, sofa, coffee table, armchair,
                        ottoman, side table, bookshelf, tv stand, floor lamp, plant, rug, curtain]}
    - remove: {target: picture}
    - add: {asset: desk, location: {X: -195, Y: 0, Z: 0}}
    - add: {asset: monitor, location: {X: -212, Y: 0, Z: 75}}
    - add: {asset: laptop, location: {X: -205, Y: 47, Z: 75}}
    - add: {asset: desk_lamp, location: {X: -208, Y: -50, Z: 75}}
    - add: {asset: mug, color: red, location: {X: -176, Y: -28, Z: 75}}
    - add: {asset: phone, location: {X: -176, Y: 14, Z: 75}}
    - add: {asset: chair, location: {X: -110, Y: 0, Z: 0}, rotation: {Yaw: 180}}
    - add: {asset: bookshelf, location: {X: -212, Y: 190, Z: 0}}
    - add: {asset: bin, location: {X: -200, Y: -105, Z: 0}}
    - add: {asset: cabinet, location: {X: 110, Y: -246, Z: 0}, rotation: {Yaw: 90}}
    - add: {asset: cactus, location: {X: 150, Y: -246, Z: 78}}
    - add: {asset: armchair, location: {X: 90, Y: 110, Z: 0}, rotation: {Yaw: 180}}
    - add: {asset: floor_lamp, location: {X: -190, Y: -225, Z: 0}}
    - add: {asset: cardboard_box, location: {X: 70, Y: -90, Z: 0}}
  bedroom:
    template: living_room
    view: *into_the_room
    setup:
    - *clear_the_room
    - add: {asset: bed, location: {X: -123, Y: 0, Z: 0}}
    - add: {asset: nightstand, location: {X: -207, Y: 112, Z: 0}}
    - add: {asset: nightstand, location: {X: -207, Y: -112, Z: 0}}
    - add: {asset: table_lamp, location: {X: -211, Y: 118, Z: 55}}
    - add: {asset: table_lamp, location: {X: -211, Y: -118, Z: 55}}
    - add: {asset: wardrobe, location: {X: -70, Y: 239, Z: 0}, rotation: {Yaw: -90}}
    - add: {asset: dresser, location: {X: 130, Y: -244, Z: 0}, rotation: {Yaw: 90}}
    - add: {asset: book, location: {X: 100, Y: -244, Z: 86}}
    - add: {asset: candle, location: {X: 162, Y: -244, Z: 86}}
    - add: {asset: teddy_bear, location: {X: -90, Y: 30, Z: 54}}
    - add: {asset: basket, location: {X: 140, Y: 70, Z: 0}}
    - add: {asset: stool, location: {X: 70, Y: -110, Z: 0}}
  dining:
    template: living_room
    view: *into_the_room
    setup:
    - *clear_the_room
    - add: {asset: dining_table, location: {X: 0, Y: 0, Z: 0}}
    - add: {asset: chair, color: red, location: {X: -76, Y: -40, Z: 0}}
    - add: {asset: chair, color: blue, location: {X: -76, Y: 40, Z: 0}}
    - add: {asset: chair, color: green, location: {X: 76, Y: -40, Z: 0}, rotation: {Yaw: 180}}
    - add: {asset: chair, color: white, location: {X: 76, Y: 40, Z: 0}, rotation: {Yaw: 180}}
    - add: {asset: bowl, location: {X: 0, Y: 0, Z: 75}}
    - add: {asset: bottle, location: {X: 0, Y: 68, Z: 75}}
    - add: {asset: wine_glass, location: {X: 0, Y: -70, Z: 75}}
    - add: {asset: cabinet, location: {X: -206, Y: -10, Z: 0}}
    - add: {asset: vase, location: {X: -206, Y: 32, Z: 78}}
    - add: {asset: teapot, location: {X: -206, Y: -50, Z: 78}}
    - add: {asset: potted_plant, label: plant, location: {X: -175, Y: -215, Z: 0}}
    - add: {asset: pendant_lamp, location: {X: 0, Y: 0, Z: 180}}
    - add: {asset: stool, location: {X: 160, Y: -170, Z: 0}}
  garden:
    template: empty
    view: [[1100, 0, 480], [0, 0, 110]]
    setup:
    - add: {asset: bench, location: {X: 0, Y: 0, Z: 0}}
    - add: {asset: tree, location: {X: -380, Y: 360, Z: 0}}
    - add: {asset: pine_tree, location: {X: -380, Y: -360, Z: 0}}
    - add: {asset: bush, location: {X: 0, Y: -300, Z: 0}}
    - add: {asset: rock, width: 30, location: {X: 220, Y: 200, Z: 0}}
    - add: {asset: rock, width: 100, location: {X: 220, Y: 20, Z: 0}}
    - add: {asset: rock, width: 60, location: {X: 220, Y: -170, Z: 0}}
    - add: {asset: ball, color: red, location: {X: 380, Y: 120, Z: 0}}
    - add: {asset: crate, location: {X: 20, Y: 260, Z: 0}}
    - add: {asset: round_table, location: {X: 440, Y: -150, Z: 0}}
  blocks:
    template: empty
    view: [[230, 0, 190], [0, 0, 65]]
    setup:
    - add: {asset: dining_table, label: table, location: {X: 0, Y: 0, Z: 0}}
    - add: {asset: cube, color: red, width: 8, depth: 8, height: 8, location: {X: -20, Y: 60, Z: 75}}
    - add: {asset: cube, color: green, width: 14, depth: 14, height: 14, location: {X: -14, Y: 36, Z: 75}}
    - add: {asset: cube, color: blue, width: 8, depth: 8, height: 8, location: {X: -26, Y: -12, Z: 75}}
    - add: {asset: cube, color: yellow, width: 5, depth: 5, height: 5, location: {X: -18, Y: -60, Z: 75}}
    - add: {asset: ball, color: white, width: 7, location: {X: 22, Y: 45, Z: 75}}
    - add: {asset: ball, color: black, width: 12, location: {X: 22, Y: -48, Z: 75}}
    - add: {asset: cone, color: orange, height: 12, location: {X: 20, Y: 0, Z: 75}}
    - add: {asset: basket, location: {X: 20, Y: -130, Z: 0}}
  studio:
    template: empty
    view: [[820, 0, 400], [0, 0, 50]]
    setup:
    - add: {asset: sofa, location: {X: -260, Y: 0, Z: 0}}
    - add: {asset: dining_table, label: table, location: {X: 0, Y: 0, Z: 0}}
    - add: {asset: chair, location: {X: 230, Y: 110, Z: 0}}
    - add: {asset: chair, location: {X: 230, Y: -110, Z: 0}}
    - add: {asset: side_table, location: {X: -100, Y: 260, Z: 0}}
    - add: {asset: vase, location: {X: -100, Y: 260, Z: 52}}
    - add: {asset: floor_lamp, location: {X: -240, Y: -250, Z: 0}}
    - add: {asset: speaker, location: {X: 20, Y: -270, Z: 0}}
  kitchen:
    template: living_room
    view: *into_the_room
    setup:
    - *clear_the_room
    - remove: {target: picture}
    - add: {asset: fridge, location: {X: -194, Y: 210, Z: 0}}
    - add: {asset: counter, location: {X: -197, Y: 105, Z: 0}}
    - add: {asset: kitchen_sink, label: sink, location: {X: -197, Y: -7, Z: 0}}
    - add: {asset: stove, location: {X: -196, Y: -90, Z: 0}}
    - add: {asset: kitchen_island, label: island, location: {X: 30, Y: 0, Z: 0}}
    - add: {asset: microwave, location: {X: -203, Y: 135, Z: 90}}
    - add: {asset: kettle, location: {X: -210, Y: 65, Z: 90}}
    - add: {asset: cutting_board, location: {X: 48, Y: 45, Z: 90}}
    - add: {asset: bread, location: {X: 5, Y: 55, Z: 90}}
    - add: {asset: lemon, location: {X: 55, Y: -10, Z: 90}}
    - add: {asset: pan, location: {X: 10, Y: -50, Z: 90}}
    - add: {asset: plate, location: {X: 55, Y: -55, Z: 90}}
    - add: {asset: bin, location: {X: -200, Y: -160, Z: 0}}
  bathroom:
    template: living_room
    view: *into_the_room
    setup:
    - *clear_the_room
    - remove: {target: picture}
    - add: {asset: bathtub, location: {X: -188, Y: -170, Z: 0}}
    - add: {asset: sink, location: {X: -202, Y: 30, Z: 0}}
    - add: {asset: toilet, location: {X: -193, Y: 170, Z: 0}}
    - add: {asset: cabinet, location: {X: 110, Y: -246, Z: 0}, rotation: {Yaw: 90}}
    - add: {asset: rubber_duck, location: {X: 75, Y: -246, Z: 78}}
    - add: {asset: shampoo, location: {X: 110, Y: -246, Z: 78}}
    - add: {asset: toilet_paper, location: {X: 145, Y: -246, Z: 78}}
    - add: {asset: laundry_basket, location: {X: 60, Y: 120, Z: 0}}
    - add: {asset: stool, location: {X: 20, Y: -60, Z: 0}}
  bench_test:
    template: empty
    view: [[230, 0, 190], [0, 0, 65]]
    setup:
    - add: {asset: dining_table, label: table, location: {X: 0, Y: 0, Z: 0}}
    - add: {asset: cube, label: red cube, color: red, width: 8, depth: 8, height: 8, location: {X: -20, Y: 60, Z: 75}}
    - add: {asset: cube, label: blue cube, color: blue, width: 8, depth: 8, height: 8, location: {X: -20, Y: 60, Z: 83}}
    - add: {asset: bottle, location: {X: 0, Y: 15, Z: 75}}
    - add: {asset: book, location: {X: 25, Y: -20, Z: 75}}
    - add: {asset: bowl, location: {X: -20, Y: -50, Z: 75}}
    - add: {asset: ball, width: 7, location: {X: 150, Y: 0, Z: 0}}
    - add: {asset: bin, location: {X: 90, Y: -130, Z: 0}}
