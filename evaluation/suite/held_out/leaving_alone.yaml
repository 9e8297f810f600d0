# Nothing may be tuned on these cases. If you work on prompts, synonyms, rules or training data, do not read on.
format: 1
part: held_out
cases:
  questions:
    bedroom:
    - say: What's sitting on the dresser?
      calls: [describe: {target: dresser}]
      answer: {says: [book, candle], omits: [teddy, basket]}
    - say: where did I leave the teddy bear
      calls: [describe: {target: teddy bear}]
      answer: {says: bed, omits: dresser}
    - say: how wide is the bed?
      calls: [describe: {target: bed}]
      answer: {size: [bed, width]}
    garden:
    - say: count the rocks
      calls: [describe: {target: rocks}]
      answer: {says: 3|three}
    - say: Tell me the distance between the bench and the crate.
      calls: [describe: {target: bench, to: crate}]
      answer: {distance: [bench, crate]}
    living_room:
    - say: what is the armchair made of
      calls: [describe: {target: armchair}]
      answer: {says: leather}
    office:
    - say: Will the laptop fit on the cabinet?
      calls: [would_fit: {target: laptop, relation: on, anchor: cabinet}]
      answer: {affirms: true}
    - say: could the chair fit in the cardboard box, or is it too big?
      setup: [resize: {target: cardboard box, factor: 0.6}]
      calls: [would_fit: {target: chair, relation: in, anchor: cardboard box}]
      answer: {affirms: false}
    tabletop:
    - say: what do we have here?
      calls: [describe: {}]
      answer: {says: [table, bowl, mug, apple, book, cube]}
  ambiguous:
    studio:
    - say: Paint the chair black.
      calls: [paint: {target: the chair, color: black}]
      asks: [chair, chair 2]
    blocks:
    - say: put the ball in the basket
      calls: [move: {target: the ball, relation: in, anchor: basket}]
      asks: [ball, ball 2]
    - say: rotate the cube 45 degrees
      calls: [turn: {target: the cube, degrees: 45}]
      asks: [cube, cube 2, cube 3, cube 4]
    office:
    - say: get rid of the lamp
      calls: [remove: {target: the lamp}]
      asks: [desk lamp, floor lamp]
    garden:
    - say: move the ball next to the rock
      calls: [move: {target: ball, relation: next_to, anchor: the rock}]
      asks: [rock, rock 2, rock 3]
    bedroom:
    - say: delete the nightstand
      calls: [remove: {target: the nightstand}]
      asks: [nightstand, nightstand 2]
  impossible:
    bedroom:
    - {say: Make the television bigger., calls: [resize: {target: television, factor: 1.3}], unchanged: true}
    - {say: put the bed in the basket, calls: [move: {target: bed, relation: in, anchor: basket}], unchanged: true}
    - {say: put the wardrobe on top of the dresser, calls: [move: {target: wardrobe, relation: on, anchor: dresser}], unchanged: true}
    - {say: move the guitar next to the bed, calls: [move: {target: guitar, relation: next_to, anchor: bed}], unchanged: true}
    - {say: make the bed ten times bigger, calls: [resize: {target: bed, factor: 10}], unchanged: true}
    dining:
    - {say: remove the yellow chair, calls: [remove: {target: the yellow chair}], unchanged: true}
    - {say: put the teapot in the wine glass, calls: [move: {target: teapot, relation: in, anchor: wine glass}], unchanged: true}
    - {say: add a cushion to the sofa, calls: [add: {asset: cushion, relation: on, anchor: sofa}], unchanged: true}
    - {say: push the cabinet back 2 metres, calls: [move: {target: cabinet, direction: back, distance: 2 m}], unchanged: true}
    - say: delete the vase
      setup: [lock: {target: vase}]
      calls: [remove: {target: vase}]
      unchanged: true
    blocks:
    - {say: paint the cylinder pink, calls: [paint: {target: cylinder, color: pink}], unchanged: true}
    - {say: put the table on the cone, calls: [move: {target: table, relation: on, anchor: cone}], unchanged: true}
    - {say: turn off the lamp, calls: [light: {target: the lamp, on: false}], unchanged: true}
    studio:
    - {say: put fifty armchairs on the side table, calls: [add: {asset: armchair, count: 50, relation: on, anchor: side table}], unchanged: true}
    - {say: have the sofa face the fireplace, calls: [turn: {target: sofa, facing: fireplace}], unchanged: true}
    - say: make the sofa red and move the bicycle behind it
      calls: [paint: {target: sofa, color: red}, move: {target: bicycle, relation: behind, anchor: sofa}]
      unchanged: true
    empty:
    - {say: take the table away, calls: [remove: {target: table}], unchanged: true}
  off_topic:
    dining:
    - {say: "Who won the World Cup in 2018?", unchanged: true}
    - {say: book a table for four at eight, unchanged: true}
    - {say: give me a recipe for lasagne, unchanged: true}
    - {say: "leave the vase where it is", unchanged: true}
    - {say: "nice work!", unchanged: true}
    studio:
    - {say: tell me a joke, unchanged: true}
    - {say: "translate 'red chair' into Italian", unchanged: true}
    - {say: "how much does a sofa like this usually cost?", unchanged: true}
    - {say: remove me from the mailing list, unchanged: true}
    - {say: hmm let me think, unchanged: true}
    tabletop:
    - {say: "is an apple a day really good for you?", unchanged: true}
    - {say: what is the cube root of 27, unchanged: true}
    - {say: "....", unchanged: true}
    office:
    - {say: send an email to my boss, unchanged: true}
    - {say: my phone battery died this morning, unchanged: true}
    - {say: make me a coffee and call a taxi, unchanged: true}
