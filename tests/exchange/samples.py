"""Small models for the import tests."""

import io
import zipfile

import trimesh

# It has a joint with a `ref`, two joints on one body, an unlimited hinge, a ball joint, a tendon and a constraint.
CRANE = """<mujoco model="Crane">
  <default><general dyntype="filter" dynprm="5" ctrlrange="-1 1"/></default>
  <worldbody>
    <geom name="floor" type="plane" size="1 1 .1"/><light pos="0 0 3"/>
    <body name="toy" pos="1 1 .1"><freejoint/><geom size=".05"/></body>
    <body name="tower" pos=".3 .2 .5" euler="0 0 25">
      <geom name="a" type="box" size=".04 .05 .5" rgba="1 0 0 1"/>
      <body name="boom" pos="0 .02 .6" euler="10 0 0">
        <joint name="slew" axis="0 .2 1" pos=".01 .02 0"/>
        <joint name="reach" type="slide" axis="1 .3 0" range="-.1 .3" ref=".05"/>
        <geom name="b" type="box" pos=".2 .03 0" euler="5 20 30" size=".1 .02 .01" rgba="0 0 1 1"/>
        <body name="jib" pos=".4 0 0">
          <joint name="luff" axis="0 1 0" range="-60 80" ref="20"/>
          <geom name="c" type="box" pos=".1 0 .02" size=".05 .01 .02" rgba="0 0 1 1"/>
          <body name="hook" pos=".2 0 0">
            <joint name="swivel" type="ball"/>
            <geom name="d" type="box" pos=".02 .03 -.08" size=".01 .02 .03" rgba="0 0 1 1"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <contact><pair geom1="floor" geom2="d"/></contact>
  <tendon><fixed name="rope"><joint joint="luff" coef="1"/></fixed></tendon>
  <actuator>
    <position name="slewer" joint="slew" kp="90" kv="9" ctrlrange="-3 3"/><motor name="winch" joint="luff" gear="7"/>
  </actuator>
  <keyframe><key name="home" qpos="1 1 .1 1 0 0 0  .5 .1 -.2  .98 .2 0 0"/></keyframe>
</mujoco>"""

_INERTIA = '<inertial><mass value="{}"/><inertia ixx="1e-3" iyy="1e-3" izz="1e-3" ixy="0" ixz="0" iyz="0"/></inertial>'
_FINGER = '<origin xyz=".05 0 0"/><geometry><box size=".08 .01 .01"/></geometry>'
GRIPPER = f"""<?xml version="1.0"?>
<robot name="pincer" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <!-- A comment -- as people write them. -->
  <material name="green"><color rgba="0 1 0 1"/></material>
  <link name="palm">{_INERTIA.format(2)}
    <visual><origin xyz="0 .01 0" rpy="0 0 1.5707963"/>
      <geometry><mesh filename="package://pincer/meshes/palm.dae" scale="1 2 1"/></geometry></visual>
    <collision><geometry><mesh filename="../meshes/Palm.STL" scale=".001 .001 .001"/></geometry></collision>
  </link>
  <link name="left">{_INERTIA.format(0.1)}
    <visual>{_FINGER}<material name="green"/></visual><collision>{_FINGER}</collision></link>
  <link name="right">{_INERTIA.format(0.1)}
    <visual><geometry><mesh filename="package://pincer/meshes/finger.fbx"/></geometry></visual>
    <collision>{_FINGER}</collision></link>
  <joint name="grip" type="revolute"><parent link="palm"/><child link="left"/><origin xyz=".02 .03 0"/>
    <axis xyz="0 0 1"/><limit lower="0" upper="1" effort="4" velocity="1"/></joint>
  <joint name="twin" type="continuous"><parent link="palm"/><child link="right"/><origin xyz=".02 -.03 0"/>
    <axis xyz="0 0 1"/><mimic joint="grip" multiplier="-0.5" offset="-0.1"/></joint>
  <gazebo><sensor:camera name="eye"/></gazebo>
</robot>"""


def gripper_files():
    palm = trimesh.creation.box((100, 30, 40)).apply_translation((10, 0, 0))
    palm.visual = trimesh.visual.TextureVisuals(
        material=trimesh.visual.material.PBRMaterial(baseColorFactor=(255, 0, 0))
    )
    in_millimetres = palm.export(file_type="dae").replace(b"<up_axis>", b'<unit meter="0.001"/><up_axis>')
    return {
        "pincer/urdf/pincer.urdf": GRIPPER.encode(),
        "pincer/meshes/palm.dae": in_millimetres,
        "pincer/meshes/palm.stl": trimesh.creation.box((60, 100, 40)).export(file_type="stl_ascii").encode(),
        "pincer/meshes/finger.fbx": b"Kaydara FBX Binary",
    }


def trough():
    """An open box of 20 × 14 × 8 cm with a floor of 1.5 cm, in millimetres."""
    hollow = trimesh.creation.box((170, 110, 80)).apply_translation((0, 0, 15))
    return trimesh.creation.box((200, 140, 80)).difference(hollow)


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()
