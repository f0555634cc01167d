"""`models:/summarizer@champion`: lookup, promotion and rollback."""

from collections.abc import Mapping
from typing import Any

from consensum.errors import ConsensumError
from consensum.tracking.registry import resolve_version
from consensum.tracking.store import TrackingStore

CHAMPION_MODEL = "summarizer"
CHAMPION_ALIAS = "champion"
CHAMPION_URI = f"models:/{CHAMPION_MODEL}@{CHAMPION_ALIAS}"


def find_champion(store: TrackingStore) -> Any:
    """Return the champion's model version, or None."""
    try:
        return resolve_version(CHAMPION_URI, store)
    except ConsensumError:
        return None


def tag_version(store: TrackingStore, version: Any, tags: Mapping[str, object]) -> None:
    """Set `tags` on a model version."""
    for key, value in tags.items():
        store.client.set_model_version_tag(version.name, version.version, key, str(value))


def promote_version(store: TrackingStore, version: Any, tags: Mapping[str, object]) -> None:
    """Copy `version` to the champion model. The alias moves last, so the old champion serves until then."""
    client = store.client
    previous = find_champion(store)
    if not client.search_registered_models(f"name = '{CHAMPION_MODEL}'"):
        client.create_registered_model(CHAMPION_MODEL, description="The summarizers that passed the gate.")
    all_tags = {**version.tags, **{key: str(value) for key, value in tags.items()}}
    all_tags["previous"] = str(previous.version) if previous else ""
    with store.activate():  # the registry resolves `source` through the global tracking URI
        promoted = client.create_model_version(
            CHAMPION_MODEL, version.source, version.run_id, all_tags, model_id=version.model_id
        )
    client.set_registered_model_alias(CHAMPION_MODEL, CHAMPION_ALIAS, promoted.version)


def roll_back_champion(store: TrackingStore) -> Any:
    """Move the alias to the previous champion, and return it. The gate will not promote the current one again."""
    current = resolve_version(CHAMPION_URI, store)
    if not current.tags.get("previous"):
        raise ConsensumError(f"Cannot roll back: version {current.version} is the first champion.")
    tag_version(store, current, {"rolled_back": "true"})
    store.client.set_registered_model_alias(CHAMPION_MODEL, CHAMPION_ALIAS, current.tags["previous"])
    return resolve_version(CHAMPION_URI, store)
