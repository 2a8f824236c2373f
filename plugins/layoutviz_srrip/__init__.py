"""A replacement policy that resists scans."""

from layoutviz_srrip.srrip import Srrip

__all__ = ["Srrip"]
