"""Sends argv[2] MiB through a tunnel at argv[1] with jmp's gRPC library, and prints the seconds."""

import asyncio
import os
import sys
import time

import grpc
from jumpstarter_protocol import router_pb2, router_pb2_grpc

ENDPOINT, SIZE = sys.argv[1], int(sys.argv[2]) << 20
# As jmp sends them.
MESSAGE = router_pb2.StreamRequest(payload=bytes(64 << 10))


def channel():
    trust = grpc.ssl_channel_credentials(os.environ["CA"].encode())
    # Otherwise both ends would share one connection.
    return grpc.aio.secure_channel(ENDPOINT, trust, [("grpc.use_local_subchannel_pool", 1)])


async def join(channel):
    metadata = [("authorization", f"Bearer {os.environ['TOKEN']}")]
    await channel.channel_ready()
    return router_pb2_grpc.RouterServiceStub(channel).Stream(metadata=metadata)


async def send(call):
    for _ in range(SIZE // len(MESSAGE.payload)):
        await call.write(MESSAGE)


async def receive(call):
    received = 0
    while received < SIZE:
        received += len((await call.read()).payload)


async def main():
    async with channel() as near, channel() as far:
        sender, receiver = await join(near), await join(far)
        began = time.perf_counter()
        await asyncio.gather(send(sender), receive(receiver))
        print(time.perf_counter() - began)


asyncio.run(main())
