# Start the node groups only after add-ons such as the CNI are installed.
data "guard_patch" "cni_first" {
  targets = ["module.eks.*aws_eks_node_group.this"]
  after   = ["module.eks.aws_eks_addon.before_compute"]
}
