"""The plots and pictures that `what_if` has made."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from api.routes import TheService
from scenewright.whatif.archive import Archive

router = APIRouter(prefix="/v1/scenes/{id}/what-if/{batch}", tags=["motion"])


@router.get("/plot.svg", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}})
def get_what_if_plot(service: TheService, id: str, batch: str) -> Response:
    return Response(_archive(service, id).read(batch, "plot.svg"), media_type="image/svg+xml")


@router.get("/{number}.jpg", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def get_outcome_picture(service: TheService, id: str, batch: str, number: Annotated[int, Path(ge=1, le=9)]) -> Response:
    return Response(_archive(service, id).read(batch, f"{number}.jpg"), media_type="image/jpeg")


def _archive(service: TheService, scene_id: str) -> Archive:
    return Archive(service.channel(scene_id).session.past)
