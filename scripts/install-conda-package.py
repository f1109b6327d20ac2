"""Installs one package of conda-forge, with what it needs, into a folder: `install-conda-package.py SPEC FOLDER`."""

import asyncio
import os
import sys

import rattler


async def install(spec: str, folder: str) -> None:
    records = await rattler.solve(["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, show_progress=False)


asyncio.run(install(*sys.argv[1:]))
os._exit(0)  # Rattler's threads outlive it, and can crash an interpreter that is shutting down.
