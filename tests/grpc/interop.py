"""Calls the server at argv[1] with grpcio and jmp's modules, and prints what it saw as JSON."""

import asyncio
import json
import os
import sys

import grpc
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from jumpstarter_protocol import client_pb2, jumpstarter_pb2, jumpstarter_pb2_grpc
from jumpstarter_protocol import router_pb2, router_pb2_grpc

from jumpstarter.streams.router import RouterStream

ENDPOINT = sys.argv[1]
TRUST = grpc.ssl_channel_credentials(os.environ["CA"].encode())
seen = {}


def shape(field):
    kind = field.message_type or field.enum_type
    values = [(v.name, v.number) for v in field.enum_type.values] if field.enum_type else None
    return field.number, field.type, field.is_repeated, field.has_presence, kind and kind.full_name, values


def signature(method):
    types = method.input_type.full_name, method.output_type.full_name
    return types, method.client_streaming, method.server_streaming


def compare_schemas():
    differing, missing = [], []

    def compare(theirs, ours):
        for field in theirs.fields:
            mine = ours.fields_by_name.get(field.name)
            if mine is None or shape(mine) != shape(field):
                differing.append(field.full_name)
            elif field.message_type:
                compare(field.message_type, mine.message_type)

    with grpc.secure_channel(ENDPOINT, TRUST) as channel:
        pool = DescriptorPool(ProtoReflectionDescriptorDatabase(channel))
        modules = {"Controller": jumpstarter_pb2, "Client": client_pb2, "Router": router_pb2}
        for name, module in modules.items():
            service = module.DESCRIPTOR.services_by_name[name + "Service"]
            served = pool.FindServiceByName(service.full_name).methods_by_name
            for method in service.methods:
                mine = served.get(method.name)
                if mine is None or signature(mine) != signature(method):
                    missing.append(method.name)
                    continue
                compare(method.input_type, mine.input_type)
                compare(method.output_type, mine.output_type)
    seen["fields that differ from jmp's schema"] = differing
    seen["methods that only jmp knows"] = missing


async def code(call):
    return (await call.code()).name


async def calls(controller):
    def dial(name, **options):
        return controller.Dial(jumpstarter_pb2.DialRequest(lease_name=name), **options)

    twice = (("x-name", "a"), ("x-name", "b"))
    seen["repeated metadata"] = (await dial("", metadata=twice)).router_endpoint
    busy = dial("busy")
    seen["error"] = await code(busy), await busy.details()
    seen["deadline"] = await code(dial("slow", timeout=0.1))
    seen["too large"] = await code(dial("x" * 2**22))
    gzip = grpc.Compression.Gzip
    seen["too large once inflated"] = await code(dial("x" * 2**22, compression=gzip))
    seen["gzip"] = await code(dial("x" * 9999, compression=gzip))
    updates = controller.Status(jumpstarter_pb2.StatusRequest())
    seen["stream"] = [(update.leased, update.lease_name) async for update in updates]


async def tunnels(controller):
    async def token():
        return (await controller.Dial(jumpstarter_pb2.DialRequest())).router_token

    def side(*tokens):
        own_connection = [("grpc.use_local_subchannel_pool", 1)]
        channel = grpc.aio.secure_channel(ENDPOINT, TRUST, own_connection)
        metadata = [("authorization", f"Bearer {token}") for token in tokens]
        call = router_pb2_grpc.RouterServiceStub(channel).Stream(metadata=metadata)
        return RouterStream(context=call), channel

    async def read(stream):
        return b"".join([payload async for payload in stream])

    async def outcome(stream):
        while await stream.context.read() != grpc.aio.EOF:
            pass
        return await code(stream.context)

    async def leave(stream, channel):
        await stream.aclose()
        await channel.close()

    shared = await token()
    a, _a = side(shared, shared)
    seen["two tokens"] = await code(a.context)

    (a, _a), (b, _b) = side(shared), side(shared)
    await a.send(b"question")
    await a.send_eof()
    question = await read(b)
    await b.send(b"answer")
    await b.send_eof()
    seen["half-close"] = question.decode(), (await read(a)).decode(), await outcome(a), await outcome(b)

    shared = await token()
    (a, channel), (b, _b) = side(shared), side(shared)
    reading = asyncio.create_task(read(b))
    for _ in range(30):
        await a.send(bytes(100_000))
    await leave(a, channel)
    seen["normal end"] = len(await reading), await outcome(b)

    shared = await token()
    a, channel = side(shared)
    await a.send(b"brief")
    await leave(a, channel)
    b, _b = side(shared)
    seen["left before the peer came"] = len(await read(b)), await outcome(b)

    shared = await token()
    (a, _a), (b, _b) = side(shared), side(shared)
    await a.send(b"x")
    await b.receive()
    a.context.cancel()
    seen["cancel"] = len(await read(b)), await code(b.context)


async def main():
    async with grpc.aio.secure_channel(ENDPOINT, TRUST) as channel:
        controller = jumpstarter_pb2_grpc.ControllerServiceStub(channel)
        await calls(controller)
        await tunnels(controller)


compare_schemas()
asyncio.run(main())
print(json.dumps(seen))
