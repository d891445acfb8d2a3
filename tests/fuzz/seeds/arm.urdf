<?xml version="1.0"?>
<robot name="arm">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="base">
    <inertial>
      <origin xyz="0 0 0.1" rpy="0 0 0"/><mass value="2"/>
      <inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/>
    </inertial>
    <visual><origin xyz="0 0 0.1"/><geometry><box size="1 2 0.2"/></geometry><material name="red"/></visual>
    <collision><geometry><mesh filename="package://arm/base.stl" scale="1 -1 2"/></geometry></collision>
  </link>
  <link name="upper"><visual><geometry><cylinder radius="0.1" length="1"/></geometry></visual></link>
  <link name="tip"><visual><geometry><sphere radius="0.2"/></geometry></visual></link>
  <joint name="shoulder" type="revolute">
    <parent link="base"/><child link="upper"/><origin xyz="0 0 1" rpy="0 1.57 0"/><axis xyz="0 0 1"/>
  </joint>
  <joint name="wrist" type="fixed"><parent link="upper"/><child link="tip"/><origin xyz="0 0 0.5"/></joint>
</robot>
