<?xml version="1.0"?>
<!-- A ring on three legs, for docs/robots.md. Its inertials are wrong or missing on purpose. -->
<robot name="tripod">
  <link name="body">
    <inertial>
      <mass value="1.5"/>
      <inertia ixx="0.001" ixy="0" ixz="0" iyy="0.001" iyz="0" izz="0.01"/>
    </inertial>
    <visual>
      <geometry><mesh filename="torus.obj" scale="0.1 0.1 0.1"/></geometry>
      <material name="orange"><color rgba="1 0.5 0.1 1"/></material>
    </visual>
  </link>

  <link name="front_leg">
    <visual>
      <origin xyz="-0.015 -0.015 -0.12"/>
      <geometry><mesh filename="box.obj" scale="0.015 0.01 0.03"/></geometry>
    </visual>
  </link>
  <joint name="front_hip" type="revolute">
    <parent link="body"/>
    <child link="front_leg"/>
    <origin xyz="0.1 0 -0.025"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="0.5" effort="5" velocity="2"/>
    <dynamics damping="0.1" friction="0.2"/>
  </joint>

  <link name="left_leg">
    <visual>
      <origin xyz="-0.015 -0.015 -0.12"/>
      <geometry><mesh filename="box.obj" scale="0.015 0.01 0.03"/></geometry>
    </visual>
  </link>
  <joint name="left_hip" type="revolute">
    <parent link="body"/>
    <child link="left_leg"/>
    <origin xyz="-0.05 0.0866 -0.025"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="0.5" effort="5" velocity="2"/>
    <dynamics damping="0.1" friction="0.2"/>
  </joint>

  <link name="right_leg">
    <visual>
      <origin xyz="-0.015 -0.015 -0.12"/>
      <geometry><mesh filename="box.obj" scale="0.015 0.01 0.03"/></geometry>
    </visual>
  </link>
  <joint name="right_hip" type="revolute">
    <parent link="body"/>
    <child link="right_leg"/>
    <origin xyz="-0.05 -0.0866 -0.025"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.5" upper="0.5" effort="5" velocity="2"/>
    <dynamics damping="0.1" friction="0.2"/>
  </joint>
</robot>
