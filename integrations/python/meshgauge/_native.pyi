version: str

def call(
    operation: str,
    held: tuple[object, ...],
    arrays: tuple[tuple[int, int, int, bool, int], ...],
    words: tuple[bytes, ...],
    /,
) -> tuple[bool, bytes, object]: ...
def describe_tensor(capsule: object, /) -> tuple[int, int, int, int, int]: ...
