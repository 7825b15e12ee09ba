;; extends

; The directive picks a language only in a casefile, so other YAML is left as it is.
(block_mapping_pair
  key: (flow_node) @_name
  value: (block_node
    (block_scalar) @injection.content)
  (#casefile-fixture! @_name @injection.content))
