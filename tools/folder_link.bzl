"""A symbolic link to a folder outside the build."""

def _folder_link(ctx):
    link = ctx.actions.declare_symlink(ctx.label.name)
    ctx.actions.symlink(output = link, target_path = ctx.attr.target[platform_common.TemplateVariableInfo].variables["FOLDER"])
    return DefaultInfo(files = depset([link]))

folder_link = rule(implementation = _folder_link, attrs = {"target": attr.label()})

def _folder_name(ctx):
    return platform_common.TemplateVariableInfo({"FOLDER": ctx.attr.path})

# Only the repository that knows the path has to be loaded for it, and only when the link is built.
folder_name = rule(implementation = _folder_name, attrs = {"path": attr.string()})
