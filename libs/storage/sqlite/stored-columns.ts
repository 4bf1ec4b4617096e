/** Selects a `StoredAspect` from a table of values named `v`, joined to its node `n`. */
export const STORED_COLUMNS = `n.urn, v.aspect AS aspectName, v.point_id AS pointId, v.sequence, v.version, v.time, v.actor,
  v.system_metadata AS systemMetadata, v.value`;
