"""The endings of names that suggest a data file."""

DATA = (
    ".csv", ".tsv", ".json", ".jsonl", ".txt", ".parquet", ".arrow", ".feather", ".h5", ".hdf5", ".nc", ".safetensors",
    ".model", ".onnx", ".gz", ".zst", ".zip", ".tar", ".png", ".jpg", ".jpeg", ".wav", ".flac", ".mp3", ".pq", ".orc",
    ".ipc", ".bin", ".pt", ".pth", ".ckpt", ".gguf", ".npy", ".npz", ".mat", ".db", ".tfrecord", ".mp4", ".pkl",
)  # fmt: skip
