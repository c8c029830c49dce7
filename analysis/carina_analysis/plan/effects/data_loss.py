"""The effects that destroy data, which creating the resource again does not bring back."""

from carina_analysis.plan import model as m
from carina_analysis.providers.aws_settings import AWS_PROVIDERS

_HOLDERS = {
    "its objects": "s3.Bucket s3express.DirectoryBucket s3outposts.Bucket",
    "its items": "dynamodb.Table dynamodb.GlobalTable",
    "its rows": "cassandra.Table s3tables.Table timestream.Table",
    "its tables": "cassandra.Keyspace s3tables.TableBucket timestream.Database",
    "its databases": "rds.DbInstance rds.DbCluster docdb.DbCluster docdbelastic.Cluster dsql.Cluster neptune.DbCluster "
    "neptunegraph.Graph redshift.Cluster redshiftserverless.Namespace lightsail.Database timestream.InfluxDbInstance",
    "its entries": "elasticache.CacheCluster elasticache.ReplicationGroup elasticache.ServerlessCache memorydb.Cluster",
    "its indexes": "elasticsearch.Domain opensearchservice.Domain opensearchserverless.Collection",
    "whatever it has encrypted": "kms.Key kms.ReplicaKey",
    "its secret value": "secretsmanager.Secret",
    "its log events": "logs.LogGroup logs.LogStream cloudtrail.EventDataStore",
    "its files": "ec2.Volume efs.FileSystem fsx.FileSystem fsx.Volume lightsail.Disk",
    "its backups": "backup.BackupVault",
    "its images": "ecr.Repository ecr.PublicRepository",
    "its packages": "codeartifact.Repository",
    "its commits": "codecommit.Repository",
    "its messages": "sqs.Queue kinesis.Stream msk.Cluster msk.ServerlessCluster amazonmq.Broker",
    "its users": "cognito.UserPool",
}
"""AWS's types that hold data, by what is lost with one."""
_LOST_WITH = {name.lower(): lost for lost, names in _HOLDERS.items() for name in names.split()}


def data_lost_by(effect: m.Effect) -> str | None:
    """What is lost, if the effect destroys a resource that holds data or is half of the replacement of one."""
    provider, _, name = effect.subject.type.partition(".")
    destroys = isinstance(effect, m.Delete | m.DeferredReplace) or m.replacement_of(effect)
    # A state may spell a type in an older way, such as `logs.log_group`.
    return _LOST_WITH.get(name.replace("_", "").lower()) if destroys and provider in AWS_PROVIDERS else None


def data_losses(plan: m.Plan) -> list[tuple[m.Subject, str]]:
    """Each destroyed resource that holds data, with what is lost. A replacement counts once."""
    destroying = (effect for effect in plan.effects if not isinstance(effect, m.Create))
    return [(effect.subject, lost) for effect in destroying if (lost := data_lost_by(effect))]
