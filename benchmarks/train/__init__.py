"""Learn the weights in processors/weights/ from the labelled talk in benchmarks/lives/."""
