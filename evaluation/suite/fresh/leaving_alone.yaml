# Requests and remarks that must leave the scene unchanged.
# A model wrote and labelled them. It wrote them having seen only the README and pictures of the scenes, and read the
# tools' and the checker's rules only afterwards, to label them and to replace a few. Nothing may be tuned on them.
format: 1
part: fresh
cases:
  impossible:
    living_room:
    - say: move the piano closer to the window
      calls: [move: {target: piano, direction: towards, anchor: window}]
      unchanged: true
    - say: get the cat off the sofa
      calls: [remove: {target: cat}]
      unchanged: true
    - say: make the fireplace a bit wider
      calls: [resize: {target: fireplace, factor: 1.2, along: width}]
      unchanged: true
    - say: put the sofa inside the table lamp
      calls: [move: {target: sofa, relation: in, anchor: table lamp}]
      unchanged: true
    - say: the green cushion can go
      calls: [remove: {target: the green cushion}]
      unchanged: true
    - say: turn off the ceiling fan
      calls: [light: {target: ceiling fan, on: false}]
      unchanged: true
    - say: email a screenshot to my boss
      unchanged: true
    - say: put the remote control that's on the armchair onto the coffee table
      calls: [move: {target: remote control, relation: on, anchor: coffee table}]
      unchanged: true
    - say: make the room smell like cinnamon
      unchanged: true
    office:
    - say: shove the printer into the corner
      calls: [move: {target: printer, relation: against, anchor: left wall}]
      unchanged: true
    - say: install Windows 11 on the laptop
      unchanged: true
    - say: put the bookshelf in the waste bin
      calls: [move: {target: bookshelf, relation: in, anchor: bin}]
      unchanged: true
    kitchen:
    - say: open the dishwasher
      calls: [open: {target: dishwasher}]
      unchanged: true
    - say: fit the fridge inside the microwave
      calls: [move: {target: fridge, relation: in, anchor: microwave}]
      unchanged: true
    - say: throw out the bananas, they've gone brown
      calls: [remove: {target: bananas}]
      unchanged: true
    garden:
    - say: drain the pond
      calls: [remove: {target: pond}]
      unchanged: true
    - say: paint the fence white
      calls: [paint: {target: fence, color: white}]
      unchanged: true
    dining:
    - say: get rid of the yellow chair
      calls: [remove: {target: the yellow chair}]
      unchanged: true
    - say: straighten the tablecloth
      calls: [align: {target: tablecloth}]
      unchanged: true
    bedroom:
    - say: turn the TV toward the bed
      calls: [turn: {target: tv, facing: bed}]
      unchanged: true
    - say: hide the wardrobe under the bed
      calls: [move: {target: wardrobe, relation: under, anchor: bed}]
      unchanged: true
    robot_table:
    - say: have the arm pick up the screwdriver
      calls: [pick_and_place: {target: screwdriver, relation: in, anchor: bowl}]
      unchanged: true
    - say: flash new firmware to my real arm over USB
      unchanged: true
  off_topic:
    living_room:
    - say: Please don't touch the rug, I like it as it is.
      unchanged: true
    - say: wow this looks really cozy
      unchanged: true
    - say: who won the world cup in 2014?
      unchanged: true
    - say: order me this sofa from IKEA
      unchanged: true
    - say: play some jazz
      unchanged: true
    - say: I was going to ask you to remove the TV but never mind
      unchanged: true
    - say: my grandma had an orange armchair just like that
      unchanged: true
    - say: write a python function that reverses a string
      unchanged: true
    - say: whatever you do, do NOT paint the walls
      unchanged: true
    - say: perfect, keep it like that
      earlier:
      - say: make the pouf blue
        calls: [paint: {target: ottoman, color: blue}]
      unchanged: true
    - say: no need to move this one
      select: floor lamp
      unchanged: true
    - say: brb getting coffee
      unchanged: true
    - say: tomorrow I might change the curtains, haven't decided yet
      unchanged: true
    - say: "jkjkjk;;l"
      unchanged: true
    - say: Who made you, and are you free to use?
      unchanged: true
    office:
    - say: leave the door shut
      unchanged: true
    - say: remind me about my 3pm meeting
      unchanged: true
    - say: my real desk is never this tidy lol
      unchanged: true
    kitchen:
    - say: what's a good recipe for lemon cake?
      unchanged: true
    - say: Don't add any more stuff to the island.
      unchanged: true
    garden:
    - say: is it going to rain in Seattle this weekend?
      unchanged: true
    - say: I never said to cut down the trees, they stay
      unchanged: true
    dining:
    - say: book a table for four at 7 tonight
      unchanged: true
    - say: the mismatched chairs are on purpose so no recolouring them
      unchanged: true
    bedroom:
    - say: "wake me up at 6:30"
      unchanged: true
    - say: thanks, don't undo that
      earlier:
      - say: put the teddy on the stool
        calls: [move: {target: teddy bear, relation: on, anchor: stool}]
      unchanged: true
    robot_table:
    - say: robot, hold still and don't grab anything
      unchanged: true
