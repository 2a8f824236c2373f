"""Recovers each object's shape, and each access's subscripts.

Address polynomials propose them; a run with probes then confirms that every subscript stays inside its extent.
"""
