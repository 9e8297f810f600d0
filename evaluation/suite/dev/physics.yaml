format: 1
part: dev
cases:
  physics:
    bench_test:
    - say: give the ball a gentle shove to the left
      calls: [push: {target: ball, direction: left, strength: gentle}]
      uses: push
      expect: {ball: {moved: left, may_move: true}}
    - say: push the book off the table
      calls: [push: {target: book, direction: {X: 1, Y: 0, Z: 0}, distance: 28}]
      uses: push
      expect: {book: {on: ground}}
    - say: push the book 10 cm to the left
      calls: [move: {target: book, direction: left, distance: 10}]
      uses: move
      expect: {book: {moved: left, by: 10}}
    - say: knock over the bottle
      calls: [topple: {target: bottle}]
      uses: topple
      expect: {bottle: {toppled: true}}
    - say: Toss the ball into the bin.
      calls: [throw: {target: ball, anchor: bin}]
      uses: throw
      expect: {ball: {in: bin}, bin: {may_move: true}}
    - say: pour six dice into the bin
      calls: [pour: {asset: dice, count: 6, anchor: bin}]
      uses: pour
      expect: {new 6 dice: {in: bin}}
    - say: empty the bowl into the bin
      setup: [add: {asset: lemon, relation: in, anchor: bowl}]
      calls: [pour: {target: bowl, anchor: bin}]
      uses: pour
      expect: {lemon: {in: bin}}
    - say: let things settle
      setup: &in_the_air [move: {target: book, direction: up, distance: 5}]
      calls: [settle: {}]
      expect: {book: {on: table}}
    - say: simulate two seconds on the moon
      setup: *in_the_air
      calls: [simulate: {seconds: 2, gravity: moon}]
      expect: {book: {on: table}}
    - say: run the physics with no gravity
      setup: *in_the_air
      calls: [simulate: {gravity: zero}]
      unchanged: true
    - say: make the red cube weigh 2 kg
      calls: [set_physics: {target: red cube, mass: 2}]
      expect: {red cube: {physics: {mass: 2}}}
    - say: give the book a mass of 300 g and a friction of 0.1
      calls: [set_physics: {target: book, mass: 300 g, friction: 0.1}]
      expect: {book: {physics: {mass: 0.3, friction: 0.1}}}
    - say: I want the table to be slippery
      calls: [set_physics: {target: table, friction: 0.05}]
      expect: {table: {physics: {friction: [0, 0.15]}}}
    - say: set the ball's restitution to 0.6
      calls: [set_physics: {target: ball, bounce: 0.6}]
      expect: {ball: {physics: {bounce: 0.6}}}
    - {say: pour some water into the bowl, unchanged: true}
    - {say: smash the bottle on the ground, unchanged: true}
    - {say: simulate a cloth falling over the table, unchanged: true}
  joints:
    bedroom:
    - say: open the top drawer of the dresser
      calls: [open: {target: dresser, part: top drawer}]
      expect: {dresser: {joints: {top drawer: [15, 60], bottom drawer: 0}}}
    - say: pull the dresser's bottom drawer out 10 cm
      calls: [open: {target: dresser, part: bottom drawer, amount: 10}]
      expect: {dresser: {joints: {top drawer: 0, bottom drawer: 10}}}
    - say: open the door halfway
      calls: [open: {target: door, fraction: 0.5}]
      expect: {door: {joints: {door: 45}}}
    office:
    - say: close the laptop
      calls: [open: {target: laptop, close: true}]
      expect: {laptop: {joints: {lid: 0}}}
    - {say: open the mug, calls: [open: {target: mug}], unchanged: true}
    robot_table:
    - say: turn the elbow to 10 degrees
      calls: [set_joints: {target: robot arm, values: {elbow: 10}}]
      expect: {robot arm: {joints: {elbow_flex: 10, shoulder_lift: -50}}}
    - say: rotate the wrist roll by 0.5 rad
      calls: [set_joints: {target: robot arm, values: {wrist_roll: 0.5 rad}}]
      expect: {robot arm: {joints: {wrist_roll: 28.6}}}
    - say: shoulder pan to -20 and elbow to 0
      calls: [set_joints: {target: robot arm, values: {shoulder_pan: -20, elbow: 0}}]
      expect: {robot arm: {joints: {shoulder_pan: -20, elbow_flex: 0}}}
    - say: open the gripper
      calls: [open: {target: robot arm}]
      expect: {robot arm: {joints: {gripper: [50, 100]}}}
  robots:
    robot_table:
    - say: Have the arm stack the red cube on the blue one
      calls: [pick_and_place: {target: red cube, relation: on, anchor: blue cube}]
      uses: pick_and_place
      expect: {red cube: {on: blue cube}, blue cube: {may_move: true}}
    - say: get the robot to put the die in the bowl
      calls: [pick_and_place: {target: die, relation: in, anchor: bowl}]
      uses: pick_and_place
      expect: {die: {in: bowl}}
    - say: pick up the blue cube with the gripper and drop it in the bowl
      calls: [pick_and_place: {target: blue cube, relation: in, anchor: bowl}]
      uses: pick_and_place
      expect: {blue cube: {in: bowl}}
    - say: put the blue cube on the red one
      calls: [move: {target: blue cube, relation: on, anchor: red cube}]
      uses: move
      expect: {blue cube: {on: red cube}}
    - {say: have the robot throw the ball into the bowl, unchanged: true}
    - {say: "would the arm be able to put the ball in the bowl?", unchanged: true}
    tabletop:
    - say: add a robot arm to the table
      calls: [add: {asset: robot arm, relation: on, anchor: table}]
      expect: {new so101: {on: table}}
    - say: have the robot put the apple in the bowl
      calls: [pick_and_place: {target: apple, relation: in, anchor: bowl}]
      unchanged: true
  what_if:
    bench_test:
    - say: Will this stack survive a nudge?
      calls: [what_if: {target: stack}]
      uses: what_if
      answer: {says: [worlds, blue cube]}
    - say: How hard must I throw the ball to land it in the bin?
      calls: [what_if: {action: throw, target: ball, anchor: bin}]
      uses: what_if
      answer: {says: [speed, ends in the bin]}
    - say: would the bottle fall if I bumped the table?
      calls: [what_if: {action: bump, target: bottle}]
      uses: what_if
      answer: {says: [worlds, bottle]}
    - say: what are the odds that a die lands in the bowl if I drop it from 30 cm
      calls: [what_if: {action: drop, asset: die, anchor: bowl, height: 30}]
      uses: what_if
      answer: {says: ends in the bowl}
    - say: go with the one where it falls
      earlier: [{say: "how far can I push the book?", calls: [what_if: {action: push, target: book, direction: forward, worlds: 16}]}]
      calls: [apply_outcome: {outcome: failure}]
      uses: apply_outcome
      expect: {book: {on: ground}}
    - say: ok, do that
      earlier: [{say: "can I hit the bin?", calls: [what_if: {action: throw, target: ball, anchor: bin, worlds: 16}]}]
      calls: [apply_outcome: {outcome: success}]
      uses: apply_outcome
      expect: {ball: {in: bin}, bin: {may_move: true}}
