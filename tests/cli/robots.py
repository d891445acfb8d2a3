"""Writes the parts of a URDF."""


def link(name, *children):
    return f'  <link name="{name}">\n' + "".join(f"    {child}\n" for child in children) + "  </link>\n"


def shape(geometry, xyz="0 0 0", rpy="0 0 0", kind="visual", more=""):
    return f'<{kind}><origin xyz="{xyz}" rpy="{rpy}"/><geometry>{geometry}</geometry>{more}</{kind}>'


def mesh(filename="box.obj", scale="1 1 1"):
    return f'<mesh filename="{filename}" scale="{scale}"/>'


def box(size="0.2 0.3 0.4"):
    return f'<box size="{size}"/>'


def inertial(mass, moments, xyz="0 0 0", rpy="0 0 0"):
    entries = 'ixx="{}" iyy="{}" izz="{}" ixy="0" ixz="0" iyz="0"'.format(*moments)
    return f'<inertial><origin xyz="{xyz}" rpy="{rpy}"/><mass value="{mass}"/><inertia {entries}/></inertial>'


def joint(parent, child, xyz="0 0 0", rpy="0 0 0", kind="continuous"):
    ends = f'<parent link="{parent}"/><child link="{child}"/><origin xyz="{xyz}" rpy="{rpy}"/>'
    return f'  <joint name="{parent}-{child}" type="{kind}">{ends}</joint>\n'


def robot(*parts):
    return '<?xml version="1.0"?>\n<robot name="test">\n' + "".join(parts) + "</robot>\n"


def moments_of_box(mass, x, y, z):
    return [mass * (y * y + z * z) / 12, mass * (x * x + z * z) / 12, mass * (x * x + y * y) / 12]
