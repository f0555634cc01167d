"""What all trained components share: the protocol, the training loop, devices and the model artifact."""
