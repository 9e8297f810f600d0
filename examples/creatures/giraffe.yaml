# python3 run.py train examples/creatures/giraffe.yaml
name: giraffe
color: "#d9a441"
markings: "#6b3f1d"
anatomy:
  segments:
    - {name: trunk, to: [44, 0, 6], radius: 10, end_radius: 11}
    - {name: neck, to: [16, 0, 46], radius: 5.5, end_radius: 3.2}
    - {name: head, to: [13, 0, -3], radius: 4.6, end_radius: 2.6}
    - {name: tail, on: trunk, at: 0, to: [-17, 0, -14], radius: 1.4, joints: [{axis: yaw, strength: 0}]}
  limbs:
    - name: front_leg
      on: trunk
      at: 1
      offset: [0, 9, -4]
      bones:
        - {to: [8, 0, -28], radius: 4.2, end_radius: 2.4, joints: [{axis: roll, range: 20}, {axis: pitch}]}
        - {to: [-8, 0, -28], radius: 2.4, end_radius: 1.8, joints: [{axis: pitch, range: 55}]}
    - name: hind_leg
      on: trunk
      at: 0
      offset: [0, 9, -2]
      bones:
        - {to: [-9, 0, -26], radius: 4.8, end_radius: 2.4, joints: [{axis: roll, range: 20}, {axis: pitch}]}
        - {to: [9, 0, -26], radius: 2.4, end_radius: 1.8, joints: [{axis: pitch, range: 55}]}
