"""Components for light, air and cameras."""

import numpy as np

from tests.unreal.standin.unreal.components import SceneComponent
from tests.unreal.standin.unreal.reflection import ufunction
from tests.unreal.standin.unreal.values import make, to_linear, to_srgb

STRENGTHS = {
    "SetIntensity": "Intensity",
    "SetIndirectLightingIntensity": "IndirectLightingIntensity",
    "SetVolumetricScatteringIntensity": "VolumetricScatteringIntensity",
}


def _strength(function):
    """Lights and sky lights each declare these, though the properties belong to their common base."""

    def write(self, value):
        if self.Mobility != "Static":
            setattr(self, STRENGTHS[function], value)

    return ufunction(f"void {function}(float NewIntensity)")(write)


class LightComponentBase(SceneComponent):
    """What every kind of light has."""

    properties = """
    float Intensity = 1 | edit read | Total energy that the light emits.
    FColor LightColor = 255 255 255 255 | edit read | The colour that filters the light.
    bool bAffectsWorld = true | edit read | Whether the light is switched on at all.
    bool CastShadows = true | edit read dynamic set=SetCastShadows:bNewValue | Whether the light casts shadows.
    float IndirectLightingIntensity = 1 | edit read | Scales the light's bounced contribution.
    float VolumetricScatteringIntensity = 1 | edit read | Scales the light's glow in volumetric fog.
    """
    Mobility = "Stationary"

    @ufunction("pure const FLinearColor GetLightColor()")
    def color(self):
        """The light's colour, decoded from its eight sRGB bits."""
        blue, green, red, alpha = (each / 255 for each in self.LightColor)
        return (*(float(np.float32(to_linear(each))) for each in (red, green, blue)), alpha)

    def store_color(self, color, srgb):
        if self.Mobility != "Static":
            red, green, blue = (to_srgb(each) if srgb else each for each in color[:3])
            bits = (int(min(max(each, 0), 1) * 255 + 0.5) for each in (blue, green, red, color[3]))
            self.LightColor = make("FColor", *bits)


class LightComponent(LightComponentBase):
    """A light with a place or a direction."""

    properties = """
    float Temperature = 6500 | edit read dynamic set=SetTemperature:NewTemperature | Colour temperature in kelvin.
    bool bUseTemperature | edit read dynamic set=SetUseTemperature:bNewValue | Whether the temperature has any effect.
    """
    set_intensity, set_indirect, set_scattering = map(_strength, STRENGTHS)

    @ufunction("void SetLightColor(FLinearColor NewLightColor, bool bSRGB = true)")
    def set_color(self, color, srgb):
        """Sets the colour of the light."""
        self.store_color(color, srgb)


class LocalLightComponent(LightComponent):
    """A light that fades with distance."""

    properties = """
    ELightUnits IntensityUnits | edit read dynamic set=SetIntensityUnits:NewIntensityUnits | The unit of the intensity.
    float AttenuationRadius = 1000 | edit read movable set=SetAttenuationRadius:NewRadius | How far the light reaches.
    """
    Intensity = 5000.0

    def candelas(self):
        sphere = 2 * np.pi * (1 - np.cos(np.radians(getattr(self, "OuterConeAngle", 180))))
        return self.Intensity / {"Unitless": 625, "Lumens": max(sphere, 1e-3)}.get(self.IntensityUnits, 1)


class PointLightComponent(LocalLightComponent):
    """A light that shines equally in all directions."""

    properties = "float SourceRadius | edit read dynamic set=SetSourceRadius:bNewValue | Radius of the light's source."


class SpotLightComponent(PointLightComponent):
    """A cone of light."""

    properties = """
    float InnerConeAngle | edit read movable set=SetInnerConeAngle:NewInnerConeAngle | Degrees of full brightness.
    float OuterConeAngle = 44 | edit read movable set=SetOuterConeAngle:NewOuterConeAngle | Degrees to the cone's edge.
    """


class RectLightComponent(LocalLightComponent):
    """Light from a rectangle."""

    properties = """
    float SourceWidth = 64 | edit read dynamic set=SetSourceWidth:NewValue | Width of the rectangle.
    float SourceHeight = 64 | edit read dynamic set=SetSourceHeight:NewValue | Height of the rectangle.
    """


class DirectionalLightComponent(LightComponent):
    """Parallel light, such as the sun's."""

    properties = """
    float LightSourceAngle = 0.5357 | edit read dynamic set=SetLightSourceAngle:NewValue | Width of the sun in degrees.
    bool bAtmosphereSunLight = true | edit read dynamic set=SetAtmosphereSunLight:bNewValue | Whether it lights the sky.
    """
    Intensity = 10.0


class SkyLightComponent(LightComponentBase):
    """Light from the distant scene."""

    properties = """
    bool bRealTimeCapture | edit read | Whether the sky is captured anew in every frame.
    UTextureCube* Cubemap | edit read dynamic set=SetCubemap:NewCubemap | The image that lights the scene.
    """
    set_intensity, set_indirect, set_scattering = map(_strength, STRENGTHS)

    @ufunction("void SetLightColor(FLinearColor NewLightColor)")
    def set_color(self, color):
        self.store_color(color, True)

    @ufunction("void RecaptureSky()")
    def recapture(self):
        """Captures the distant scene again. Slow."""


class ExponentialHeightFogComponent(SceneComponent):
    """Fog that thins with height."""

    properties = """
    float FogDensity = 0.02 | edit read set=SetFogDensity:Value | How thick the fog is.
    float FogHeightFalloff = 0.2 | edit read set=SetFogHeightFalloff:Value | How quickly the fog thins with height.
    FLinearColor FogInscatteringLuminance = 0 0 0 1 | edit read set=SetFogInscatteringColor:Value | The fog's colour.
    float FogMaxOpacity = 1 | edit read clamp=0:1 set=SetFogMaxOpacity:Value | The most that the fog can hide.
    float StartDistance | edit read set=SetStartDistance:Value | Distance from the camera at which the fog begins.
    bool bEnableVolumetricFog | edit read set=SetVolumetricFog:bNewValue | Whether lights make shafts in the fog.
    """


class SkyAtmosphereComponent(SceneComponent):
    """A planet's air, which colours the sky."""

    properties = """
    float RayleighScatteringScale = 0.0331 | edit read set=SetRayleighScatteringScale:NewValue | How blue the sky is.
    float MieAnisotropy = 0.8 | edit read clamp=0:0.999 set=SetMieAnisotropy:NewValue | How tight the sun's halo is.
    """


class CameraComponent(SceneComponent):
    """A point of view."""

    properties = """
    float FieldOfView = 90 | edit write clamp=0.001:360 set=SetFieldOfView:InFieldOfView | Horizontal angle in degrees.
    float AspectRatio = 1.777778 | edit write clamp=0.001:100 set=SetAspectRatio:InAspectRatio | Width over height.
    bool bConstrainAspectRatio | edit write set=SetConstraintAspectRatio:bInConstrainAspectRatio | Adds black bars.
    ECameraProjectionMode ProjectionMode | edit write set=SetProjectionMode:InProjectionMode | The kind of projection.
    float OrthoWidth = 1536 | edit write set=SetOrthoWidth:InOrthoWidth | Width of the orthographic view.
    """


class SceneCaptureComponent(SceneComponent):
    """Renders the scene into a texture."""

    properties = """
    ESceneCapturePrimitiveRenderMode PrimitiveRenderMode | edit write | Which components are rendered.
    ESceneCaptureSource CaptureSource | edit write | What is written to the texture.
    bool bCaptureEveryFrame = true | edit write | Whether to render in every frame.
    bool bCaptureOnMovement = true | edit write | Whether to render when the component moves.
    bool bAlwaysPersistRenderingState | edit write | Whether history is kept between single captures.
    """
    show_only = ()

    @ufunction("void ShowOnlyActorComponents(AActor* InActor, bool bIncludeFromChildActors)")
    def show_actor(self, actor, include_children):
        if actor:
            self.PrimitiveRenderMode, self.show_only = "PRM_UseShowOnlyList", (*self.show_only, *actor.components)

    @ufunction("void ClearShowOnlyComponents()")
    def clear_show_only(self):
        self.show_only = ()


class SceneCaptureComponent2D(SceneCaptureComponent):
    """Renders one view of the scene into a render target."""

    properties = """
    float FOVAngle = 90 | edit write clamp=0.001:360 | Horizontal field of view in degrees.
    UTextureRenderTarget2D* TextureTarget | edit write | The texture that is rendered into.
    FPostProcessSettings PostProcessSettings | edit write | Exposure and other effects for this capture.
    float PostProcessBlendWeight = 1 | edit write | How strongly those settings apply.
    """

    @ufunction("void CaptureScene()")
    def capture(self):
        """Renders into the texture target at once."""
        target, source = self.TextureTarget, self.CaptureSource
        if not target or not target.valid or target.released or not self.is_visible():
            return
        only = self.show_only if self.PrimitiveRenderMode == "PRM_UseShowOnlyList" else None
        picture = self.engine.render(*self.pose(), self.FOVAngle, target.SizeX, target.SizeY, self.world, only)
        depth = np.minimum(picture.depth, 1e8)[..., None]  # The sky is far, not infinitely so.
        encoded = source == "SCS_FinalColorLDR" and target.RenderTargetFormat != "RTF_RGBA8_SRGB"
        target.pixels = np.zeros((target.SizeY, target.SizeX, 4), np.float32)  # Alpha mostly stays zero.
        target.pixels[..., :3] = {
            "SCS_SceneDepth": lambda: depth * np.float32([1, 0, 0]),
            "SCS_DeviceDepth": lambda: 10 / depth,
            "SCS_Normal": lambda: picture.normal,
            "SCS_BaseColor": lambda: picture.base_color,
        }.get(source, lambda: picture.color / 255 if encoded else picture.linear)()
        if source in ("SCS_SceneColorHDR", "SCS_SceneColorSceneDepth"):
            target.pixels[..., 3] = picture.ids == 0 if source == "SCS_SceneColorHDR" else depth[..., 0]
