"""Meshes, materials and textures."""

from math import hypot

from tests.unreal.standin.unreal import spatial
from tests.unreal.standin.unreal.reflection import UObject, declare, ufunction
from tests.unreal.standin.unreal.shapes import Shape, convex
from tests.unreal.standin.unreal.values import make

RenderAsset = declare("StreamableRenderAsset", UObject, "An asset with levels of detail.")
Texture = declare("Texture", RenderAsset, "An image.")
Texture2D = declare("Texture2D", Texture, "A flat image.")
TextureCube = declare("TextureCube", Texture, "An image of every direction.")
Blueprint = declare("Blueprint", UObject, "The asset from which a Blueprint class is generated.")
declare("Factory", UObject, "A maker of assets.", "UnrealEd", editor_only=True)


class TextureRenderTarget2D(Texture):
    """An image that can be rendered into."""

    properties = """
    int32 SizeX | edit read | The width of the texture.
    int32 SizeY | edit read | The height of the texture.
    FLinearColor ClearColor | | The colour that it is cleared to.
    ETextureRenderTargetFormat RenderTargetFormat = RTF_RGBA16f | edit read | The format of its pixels.
    """
    pixels, released = None, False


class MaterialInterface(UObject):
    """A material, or an instance of one."""

    Parent = None

    @ufunction("UMaterial* GetBaseMaterial()")
    def base(self):
        """Walks up the chain of parents to the material at its top."""
        if isinstance(self, Material):
            return self
        return self.Parent.base() if self.Parent else self.engine.default_material

    def color(self):
        names = [name for name in ("Color", "BaseColor", "Tint") if name in self.base().Vector]
        return (self.parameter("Vector", names[0]) if names else self.base().baked)[:3]


class Material(MaterialInterface):
    """How a surface looks. Its parameters are by kind, each a dict of defaults."""

    Vector = Scalar = Texture = ()
    baked = (0.3, 0.3, 0.3)

    def parameter(self, kind, name):
        return next((getattr(self, kind)[each] for each in getattr(self, kind) if each.lower() == name.lower()), None)


class MaterialInstance(MaterialInterface):
    """A material with some of its parameters changed."""

    properties = """
    UMaterialInterface* Parent | edit read | The material that this is an instance of.
    TArray<FScalarParameterValue> ScalarParameterValues | edit read | Overridden scalar parameters.
    TArray<FVectorParameterValue> VectorParameterValues | edit read | Overridden vector parameters.
    TArray<FTextureParameterValue> TextureParameterValues | edit read | Overridden texture parameters.
    """

    def parameter(self, kind, name):
        for info, value in getattr(self, f"{kind}ParameterValues"):
            if info.Name.lower() == name.lower() and info.Association == "GlobalParameter":
                return value
        return self.Parent.parameter(kind, name) if self.Parent else None

    def override(self, kind, name, value, association="GlobalParameter"):
        """Stores the value even where the material has no such parameter, and then nothing shows."""
        info = make("FMaterialParameterInfo", name, association)
        values = {(each[0].Name.lower(), each[0].Association): each for each in getattr(self, f"{kind}ParameterValues")}
        values[name.lower(), association] = make(f"F{kind}ParameterValue", info, value)
        setattr(self, f"{kind}ParameterValues", tuple(values.values()))


def _accessors(writable):
    members = {}
    for kind, cpp in {"Scalar": "float", "Vector": "FLinearColor", "Texture": "UTexture*"}.items():
        reflect = ufunction(f"{cpp} K2_Get{kind}ParameterValue(FName ParameterName)")
        members[f"get{kind}"] = reflect(lambda self, name, kind=kind: self.parameter(kind, name))
        if writable:
            reflect = ufunction(f"void Set{kind}ParameterValue(FName ParameterName, {cpp} Value)")
            members[f"set{kind}"] = reflect(lambda self, name, value, kind=kind: self.override(kind, name, value))
    return members


MaterialInstanceConstant = declare(
    "MaterialInstanceConstant", MaterialInstance, "An instance that is an asset.", **_accessors(False)
)
MaterialInstanceDynamic = declare(
    "MaterialInstanceDynamic", MaterialInstance, "An instance made at run time.", transient=True, **_accessors(True)
)


class BodySetupCore(UObject, module="PhysicsCore"):
    properties = "ECollisionTraceFlag CollisionTraceFlag | edit | Whether simple or complex collision answers a query."


class BodySetup(BodySetupCore):
    """A mesh's collision."""

    properties = "FKAggregateGeom AggGeom | edit | The simple collision shapes."

    def shapes(self):
        spheres, boxes, capsules, hulls = self.AggGeom
        found = [Shape("sphere", centre, (radius,) * 3) for centre, radius in spheres]
        for centre, turn, *size in boxes:
            found.append(Shape("box", centre, spatial.times(size, (0.5,) * 3), quat=spatial.quaternion(turn)))
        for centre, turn, radius, length in capsules:
            quat = spatial.quaternion(turn)
            found.append(Shape("cylinder", centre, (radius, radius, length / 2), quat=quat))
            ends = [spatial.add(centre, spatial.axes(quat)[2], side * length / 2) for side in (-1, 1)]
            found += [Shape("sphere", end, (radius,) * 3) for end in ends]
        return found + [convex(each.VertexData) for each in hulls]


class StaticMesh(RenderAsset):
    """Geometry that does not deform."""

    properties = """
    TArray<FStaticMaterial> StaticMaterials | write get=GetStaticMaterials | The mesh's material slots.
    UBodySetup* BodySetup | edit | The mesh's collision.
    """
    parts, box = (), None

    @ufunction("pure const FBox GetBoundingBox()")
    def bounding_box(self):
        """The box around the mesh, in its own space."""
        return self.box and (*self.box, True)

    @ufunction("pure const FBoxSphereBounds GetBounds()")
    def bounds(self):
        centre, extent = spatial.centre_and_extent(self.box)
        return centre, extent, hypot(*extent)

    @ufunction("pure const UMaterialInterface* GetMaterial(int32 MaterialIndex)")
    def material(self, index):
        return self.StaticMaterials[index][0] if 0 <= index < len(self.StaticMaterials) else None

    def colliders(self, complex_):
        flag = self.BodySetup.CollisionTraceFlag
        by_triangles = flag == "CTF_UseComplexAsSimple" or (complex_ and flag != "CTF_UseSimpleAsComplex")
        return self.parts if by_triangles else self.BodySetup.shapes()


class SkeletalMesh(RenderAsset):
    """Geometry bound to a skeleton."""

    parts, box, StaticMaterials = (), None, ()

    def colliders(self, complex_):
        return self.parts
