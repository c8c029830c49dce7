"""The types that the `awscc` provider of August 2026 has."""

_BY_SERVICE = {
    "cloudfront": "Distribution OriginAccessControl",
    "dynamodb": "Table",
    "ec2": """EgressOnlyInternetGateway Eip FlowLog InternetGateway Ipam IpamPool NatGateway Route RouteTable
        SecurityGroup SecurityGroupEgress SecurityGroupIngress Subnet SubnetRouteTableAssociation TransitGateway
        TransitGatewayAttachment Vpc VpcEndpoint VpcGatewayAttachment VpcPeeringConnection VpnGateway""",
    "ecr": "Repository",
    "ecs": "Cluster",
    "elasticloadbalancingv2": "Listener LoadBalancer TargetGroup",
    "iam": "OidcProvider Role RolePolicy",
    "identitystore": "Group GroupMembership",
    "kms": "Key",
    "logs": "LogGroup",
    "organizations": "Account Organization",
    "route53": "HostedZone",
    "s3": "Bucket BucketPolicy",
    "sso": "Assignment Instance PermissionSet",
    "wafv2": "WebAcl WebAclAssociation",
}
RELEASED = frozenset(f"{service}.{name}" for service, names in _BY_SERVICE.items() for name in names.split())
