"""Our own trainer and decoder of networks, in PyTorch.

Only `trainer`, `backend` and `conversion` know the rest of smtnmt. The other modules need just PyTorch 2.11, NumPy and
safetensors, and run on Python 3.12, since machines with GPUs often have nothing newer.
"""
