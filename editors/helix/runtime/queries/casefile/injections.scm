; A block is highlighted as a file named like its key would be.
(block_mapping_pair
  key: (flow_node (plain_scalar) @injection.filename)
  value: (block_node (block_scalar) @injection.content)
  (#set! injection.include-children))
