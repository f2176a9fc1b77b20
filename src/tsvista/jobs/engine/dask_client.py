"""Connecting to a Dask scheduler that the user has started."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_SECONDS_TO_CONNECT = 4


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """Yield a client of the scheduler at this address, or None if there is no address."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise ImportError("scheduler= needs Dask: install tsvista with its extra [dask]") from None
    try:
        get_address_host_port(address)
    except ValueError:
        raise ValueError(
            f"scheduler= takes an address such as tcp://host:8786, not {address!r}"
        ) from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except OSError:
        raise ConnectionError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`, "
            "or leave out scheduler= to use this machine's cores"
        ) from None
    except (TypeError, RuntimeError, ValueError) as error:
        settings = "Dask's settings distributed.comm.tls must name its certificates"
        reason = settings if address.startswith(("tls:", "wss:")) else str(error)
        raise ValueError(f"cannot connect to {address}: {reason}") from None
    try:
        if not client.nthreads():
            warnings.warn(f"the scheduler at {address} has no workers yet; waiting", stacklevel=1)
        yield client
    finally:
        with suppress(OSError):  # the scheduler may be gone
            client.close(timeout=1)
