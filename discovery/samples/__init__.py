"""Requests to copy and fill in, written from the model alone. Nothing here sends one."""

from discovery.samples.request import SampleRequest, sample_request

__all__ = ["SampleRequest", "sample_request"]
