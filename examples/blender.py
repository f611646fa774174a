"""Opens a heightmap with its masks, and a town's glTF, in Blender, and renders each. Needs `pip install bpy`.

terrella export my.terrella --centre 43N,14E --square-km 16 --width 1025 --masks -o ground.exr
terrella export my.terrella --at Kaimura --plan -o town.glb
python examples/blender.py ground.exr 16000 town.glb
"""

import math
import sys
from pathlib import Path

import bpy
from mathutils import Vector

GRID_QUADS = 768


def image(path: Path, is_colour: bool) -> bpy.types.Image:
    loaded = bpy.data.images.load(str(path.resolve()))
    loaded.colorspace_settings.name = "sRGB" if is_colour else "Non-Color"
    return loaded


def add_ground(heights: Path, width_m: float) -> None:
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=GRID_QUADS, y_subdivisions=GRID_QUADS, size=width_m)
    bpy.ops.object.shade_smooth()
    ground = bpy.context.object
    texture = bpy.data.textures.new("heights", "IMAGE")
    texture.image, texture.extension, texture.use_clamp = image(heights, False), "EXTEND", False
    displace = ground.modifiers.new("heights", "DISPLACE")
    displace.texture, displace.texture_coords, displace.mid_level = texture, "UV", 0

    material = bpy.data.materials.new("ground")
    ground.data.materials.append(material)
    nodes, links = material.node_tree.nodes, material.node_tree.links
    colour, water = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeTexImage")
    colour.image = image(heights.with_name(f"{heights.stem}_colour.png"), True)
    water.image = image(heights.with_name(f"{heights.stem}_water.png"), False)
    dryness = nodes.new("ShaderNodeInvert")
    links.new(water.outputs["Color"], dryness.inputs["Color"])
    links.new(dryness.outputs["Color"], nodes["Principled BSDF"].inputs["Roughness"])
    links.new(colour.outputs["Color"], nodes["Principled BSDF"].inputs["Base Color"])


def render(path: Path, distance_share: float) -> None:
    """From the south, at this share of the scene's width."""
    scene, evaluated = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
    corners = [of.matrix_world @ Vector(corner) for of in evaluated.objects if of.type == "MESH" for corner in of.bound_box]
    middle = sum(corners, Vector()) / len(corners)
    width_m = max(corner.x for corner in corners) - min(corner.x for corner in corners)
    bpy.ops.object.camera_add(location=middle + Vector((0, -0.87, 0.5)) * distance_share * width_m, rotation=(math.radians(60), 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.clip_end = 10 * width_m
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(55), 0, math.radians(-60)))
    bpy.context.object.data.energy = 4
    scene.world = bpy.data.worlds.new("sky")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.3, 0.4, 0.55, 1)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 12, False
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 800, 500, str(path.resolve())
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_ground(Path(sys.argv[1]), float(sys.argv[2]))
    render(Path("blender-ground.png"), 1.0)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=sys.argv[3])
    render(Path("blender-town.png"), 0.55)
