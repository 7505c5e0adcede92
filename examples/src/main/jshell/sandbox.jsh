var sandbox = dev.tapline.examples.Sandbox.start()
var s3Config = sandbox.s3Config()
var s3TargetConfig = sandbox.s3TargetConfig()
var postgresConfig = sandbox.postgresConfig()
var postgresTargetConfig = sandbox.postgresTargetConfig()
var redshiftConfig = sandbox.redshiftConfig()
var redshiftTargetConfig = sandbox.redshiftTargetConfig()
var tdConfig = sandbox.treasureDataConfig()
System.out.println(sandbox + """

        Variables:     sandbox, s3Config, s3TargetConfig, postgresConfig, postgresTargetConfig,
                       redshiftConfig, redshiftTargetConfig, tdConfig
        Try:           Sync.from(Taps.s3(s3Config)).to(Targets.redshift(redshiftTargetConfig)).run()""")
