"""Where describing starts, since no route lists classes: those that level designers use, with all their bases."""

_BY_MODULE = {
    "CoreUObject": "Object",
    "Engine": """
        Actor Info Brush Volume Pawn DefaultPawn Character Controller PlayerController PlayerCameraManager
        StaticMeshActor SkeletalMeshActor DecalActor TextRenderActor CameraActor Emitter AmbientSound Note TargetPoint
        SplineMeshActor NavigationObjectBase PlayerStart WorldSettings LevelScriptActor LevelInstance PackedLevelActor
        Light DirectionalLight PointLight SpotLight RectLight SkyLight SkyAtmosphere VolumetricCloud
        ExponentialHeightFog LocalFogVolume WindDirectionalSource
        ReflectionCapture SphereReflectionCapture BoxReflectionCapture PlanarReflection
        SceneCapture SceneCapture2D SceneCaptureCube PartitionActor ISMPartitionActor
        PostProcessVolume BlockingVolume TriggerVolume PhysicsVolume KillZVolume AudioVolume CullDistanceVolume
        LightmassImportanceVolume TriggerBase TriggerBox TriggerSphere TriggerCapsule
        RigidBodyBase PhysicsConstraintActor RadialForceActor PhysicsThruster

        ActorComponent SceneComponent PrimitiveComponent MeshComponent StaticMeshComponent SplineMeshComponent
        InstancedStaticMeshComponent HierarchicalInstancedStaticMeshComponent SkinnedMeshComponent
        SkeletalMeshComponent PoseableMeshComponent ChildActorComponent BrushComponent SplineComponent
        ShapeComponent BoxComponent SphereComponent CapsuleComponent ArrowComponent BillboardComponent
        DecalComponent TextRenderComponent AudioComponent FXSystemComponent ParticleSystemComponent
        LightComponentBase LightComponent DirectionalLightComponent LocalLightComponent PointLightComponent
        SpotLightComponent RectLightComponent SkyLightComponent SkyAtmosphereComponent VolumetricCloudComponent
        ExponentialHeightFogComponent LocalFogVolumeComponent WindDirectionalSourceComponent PostProcessComponent
        ReflectionCaptureComponent SphereReflectionCaptureComponent BoxReflectionCaptureComponent
        SceneCaptureComponent SceneCaptureComponent2D SceneCaptureComponentCube PlanarReflectionComponent
        CameraComponent SpringArmComponent PhysicsConstraintComponent PhysicsHandleComponent RadialForceComponent
        PhysicsThrusterComponent MovementComponent RotatingMovementComponent ProjectileMovementComponent
        InterpToMovementComponent NavMovementComponent PawnMovementComponent CharacterMovementComponent

        World Level LevelStreaming LevelStreamingDynamic StreamableRenderAsset StaticMesh SkinnedAsset SkeletalMesh
        MaterialInterface Material MaterialInstance MaterialInstanceConstant MaterialInstanceDynamic
        MaterialParameterCollection Texture Texture2D TextureCube TextureRenderTarget TextureRenderTarget2D
        AnimInstance SoundBase

        BlueprintFunctionLibrary GameplayStatics KismetSystemLibrary KismetMathLibrary KismetMaterialLibrary
        KismetRenderingLibrary Subsystem DynamicSubsystem
    """,
    "EditorSubsystem": "EditorSubsystem",
    "UnrealEd": "EditorActorSubsystem UnrealEditorSubsystem EditorAssetSubsystem LayersSubsystem EditorLevelUtils "
    "EditorLoadingAndSavingUtils GroupActor ActorGroupingUtils",
    "LevelEditor": "LevelEditorSubsystem",
    "StaticMeshEditor": "StaticMeshEditorSubsystem",
    "MaterialEditor": "MaterialEditingLibrary",
    "PhysicsCore": "PhysicalMaterial",
    "Landscape": "LandscapeProxy Landscape LandscapeStreamingProxy LandscapeComponent",
    "Foliage": "InstancedFoliageActor FoliageInstancedStaticMeshComponent FoliageStatistics",
    "CinematicCamera": "CineCameraActor CineCameraComponent CameraRig_Rail CameraRig_Crane",
    "LevelSequence": "LevelSequenceActor LevelSequencePlayer",
    "MovieScene": "MovieSceneSequencePlayer",
    "NavigationSystem": "NavMeshBoundsVolume NavModifierVolume",
    "Niagara": "NiagaraActor NiagaraComponent NiagaraFunctionLibrary",
    "CableComponent": "CableActor CableComponent",
    "ProceduralMeshComponent": "ProceduralMeshComponent",
    "UMG": "WidgetComponent",
    "PCG": "PCGVolume PCGComponent PCGGraphParametersHelpers",
}
LIKELY = tuple(f"/Script/{module}.{name}" for module, names in _BY_MODULE.items() for name in names.split())
