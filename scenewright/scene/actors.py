"""New actor records, shaped as Unreal shapes each class."""

import numpy as np

from scenewright.assets.form import Asset
from scenewright.assets.library import AssetLibrary
from scenewright.assets.posing import link_frames, moved, rest_values, values_of
from scenewright.core.arrays import vec3
from scenewright.core.rotations import matrix_to_rotator, rotator_to_matrix
from scenewright.scene.records import (
    Actor,
    AnyComponent,
    CameraComponent,
    FogComponent,
    LightComponent,
    MeshComponent,
    Mobility,
    PcgComponent,
    Transform,
)

MESH_COMPONENT = "StaticMeshComponent0"
PCG_COMPONENT = "PCGComponent"
_AT_ORIGIN = Transform()

# The root component that each class of actor starts with. As in Unreal, a bare StaticMeshActor is Static.
ROOT_COMPONENTS: dict[str, AnyComponent] = {
    "StaticMeshActor": MeshComponent(name=MESH_COMPONENT, mobility="Static"),
    "InstancedMeshActor": MeshComponent(name="InstancedStaticMeshComponent0", instances=b""),
    "PointLight": LightComponent(name="LightComponent0", kind="point", intensity=800.0),
    "SpotLight": LightComponent(name="LightComponent0", kind="spot", intensity=800.0),
    "RectLight": LightComponent(name="LightComponent0", kind="rect", intensity=1600.0),
    "DirectionalLight": LightComponent(name="LightComponent0", kind="directional", intensity=50_000.0),
    "SkyLight": LightComponent(name="SkyLightComponent0", kind="sky", intensity=4_000.0),
    "ExponentialHeightFog": FogComponent(name="HeightFogComponent0"),
    "CameraActor": CameraComponent(name="CameraComponent"),
    "WorldSettings": MeshComponent(name="Root"),
    "PCGVolume": MeshComponent(name="BrushComponent0"),
}


def class_actor(actor_id: str, label: str, class_name: str, transform: Transform = _AT_ORIGIN) -> Actor:
    others = (PcgComponent(name=PCG_COMPONENT, generated=False),) if class_name == "PCGVolume" else ()
    components = (ROOT_COMPONENTS[class_name], *others)
    return Actor(id=actor_id, label=label, class_name=class_name, transform=transform, components=components)


def mesh_actor(
    library: AssetLibrary,
    actor_id: str,
    label: str,
    mesh: str,
    transform: Transform = _AT_ORIGIN,
    mobility: Mobility = "Movable",
) -> Actor:
    """An actor that shows the pinned `mesh`, with a light component for each of the asset's emitters."""
    asset = library.mesh(mesh)
    rest = rest_values(asset)
    root = MeshComponent(name=MESH_COMPONENT, mesh=mesh, slots=asset.slots, mobility=mobility, joints=rest)
    components: tuple[AnyComponent, ...] = (root, *_lights_of(asset))
    return Actor(id=actor_id, label=label, class_name="StaticMeshActor", transform=transform, components=components)


def light_pose(library: AssetLibrary, actor: Actor, light: LightComponent) -> Transform:
    """Relative to the actor. A light on a jointed link is recorded where it is with every joint at 0."""
    asset = library.mesh(actor.mesh.mesh) if actor.mesh and actor.mesh.mesh else None
    if not (actor.mesh and asset and asset.lit_joint is not None):
        return light.relative
    frame = link_frames(asset.joints, values_of(asset, actor.mesh.joints))[asset.lit_joint]
    rotation = matrix_to_rotator(frame[:3, :3] @ rotator_to_matrix(light.relative.rotation))
    return Transform(vec3(moved(np.array(light.relative.location), frame)), rotation, light.relative.scale)


def _lights_of(asset: Asset) -> list[LightComponent]:
    return [
        LightComponent(
            name=f"LightComponent{index}",
            kind=emitter.kind,
            relative=Transform(emitter.location, emitter.rotation),
            intensity=emitter.lumens,
            temperature=emitter.kelvin,
            use_temperature=True,
            source_radius=emitter.radius,
            inner_cone=emitter.cone * 0.6,
            outer_cone=emitter.cone,
        )
        for index, emitter in enumerate(asset.emitters)
    ]
