"""Small catalogues whose right clusters are plain, and word vectors to match."""

import json
import random

import numpy as np

TOPICS = {
    "weather": ["rain", "snow", "storm", "wind", "cloud", "frost", "fog", "thunder"],
    "money": ["loan", "debt", "credit", "mortgage", "deposit", "payment", "cash", "tax"],
    "animals": ["dog", "horse", "sheep", "goat", "rabbit", "wolf", "fox", "deer"],
    "music": ["piano", "violin", "guitar", "drum", "flute", "harp", "trumpet", "cello"],
}


def write_service(path, words):
    path.parent.mkdir(parents=True, exist_ok=True)
    paths = {f"/{word}": {"get": {"responses": {}}} for word in words}
    info = {"title": "The service", "version": "1"}
    path.write_text(json.dumps({"openapi": "3.0.0", "info": info, "paths": paths}))


def write_topics(folder, topics=("weather", "money", "animals"), each=8):
    """One folder of services for each topic."""
    for topic in topics:
        chooser = random.Random(topic)
        for number in range(each):
            write_service(folder / topic / f"{number}.json", chooser.sample(TOPICS[topic], 5))
    return folder


def topic_vectors():
    """Words of one topic lie close together."""
    noise = np.random.default_rng(0)
    return {
        word: (np.eye(8)[axis] + noise.normal(0, 0.1, 8)).astype(np.float32)
        for axis, words in enumerate(TOPICS.values())
        for word in words
    }


def write_vectors(path, vectors):
    lines = (f"{word} {' '.join(map(str, vector))}\n" for word, vector in vectors.items())
    path.write_text("".join(lines), encoding="utf-8")
    return path
