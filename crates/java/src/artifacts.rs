//! The jars that `howdah setup java` can get, each pinned by its digest.

/// Jars that serve one purpose.
#[derive(Debug)]
pub struct Group {
    /// Its name after `howdah setup java`.
    pub name: &'static str,
    /// Its jars. A folder that holds the first, in any version, is taken to hold the group.
    pub artifacts: &'static [Artifact],
}

/// A jar in a Maven repository: its `group:name:version`, and its SHA-256 digest in hex.
#[derive(Debug)]
pub struct Artifact(pub(crate) &'static str, pub(crate) &'static str);

/// Every group.
pub const GROUPS: &[&Group] = &[&CLIENT, &DAEMONS, &S3];

/// What jobs are compiled against and run on. Every other group needs it too.
pub const CLIENT: Group = Group {
    name: "client",
    artifacts: &[
        Artifact(
            "org.apache.hadoop:hadoop-client-api:3.5.0",
            "cc59446ec9ebaceae56fdb8d8c21477766dc5d426325642151c796bec5c4e6b7",
        ),
        Artifact(
            "org.apache.hadoop:hadoop-client-runtime:3.5.0",
            "b7db3e60c5df1cd37c2995b3e0142e57487260706834e5325bbe0a5e683eedf1",
        ),
        Artifact(
            "org.slf4j:slf4j-api:1.7.36",
            "d3ef575e3e4979678dc01bf1dcce51021493b4d11fb7f1be8ad982877c16a1c0",
        ),
        Artifact(
            "org.slf4j:slf4j-reload4j:1.7.36",
            "ae6fdd5c9547896114d5ec7fa7503733b7d2890573d3886fb548b3119c4d3f67",
        ),
        Artifact(
            "ch.qos.reload4j:reload4j:1.2.22",
            "222f90d3e69541218ef6e70547749d693bd4c1846817e5bd7949b3e28950f99f",
        ),
        Artifact(
            "commons-logging:commons-logging:1.3.0",
            "66d3c980470b99b0c511dad3dfc0ae7b265ec1fb144e96bc0253a8a175fd34d9",
        ),
        Artifact(
            "org.xerial.snappy:snappy-java:1.1.10.4",
            "55b30c94e5c4cc2d4b6976916098d0678a8a6cc7427fa8c875621bd94e731ac8",
        ),
        Artifact(
            "at.yawk.lz4:lz4-java:1.10.4",
            "cfc173bd3c7c34751ae2100fc084787ebd1ff1f3f5e494c5787b0c2c382cbfbe",
        ),
    ],
};

/// The daemons of HDFS and YARN, and the tools that manage them.
pub const DAEMONS: Group = Group {
    name: "daemons",
    artifacts: &[
        Artifact(
            "org.apache.hadoop:hadoop-client-minicluster:3.5.0",
            "06772d24529e59939915979b3edba204d367750ef7dc5120411f35221dd4818c",
        ),
        Artifact(
            "org.bouncycastle:bcpkix-jdk18on:1.82",
            "bdc723e20834832ac6af136cb5b5ff05e43b71d4fa151cc6510d9212ee086e63",
        ),
        Artifact(
            "org.bouncycastle:bcprov-jdk18on:1.82",
            "14cde2fdfaa8890480a8e5b67aceef0c90f96682c1e23c133bafdc9e0b3255ce",
        ),
        Artifact(
            "org.bouncycastle:bcutil-jdk18on:1.82",
            "4420691958ad1c0ba275a6d6d8a6317adbdbdc9277055b6a72aa89c88cda8c7d",
        ),
    ],
};

/// S3A, through which Java code reaches S3. Amazon's part of it is 690 MB.
pub const S3: Group = Group {
    name: "s3",
    artifacts: &[
        Artifact(
            "org.apache.hadoop:hadoop-aws:3.5.0",
            "66bd9eefb938b1a1657487324b63c13df2d8b17164a1dd24e0ef37b905bc5baa",
        ),
        Artifact(
            "software.amazon.awssdk:bundle:2.35.4",
            "db4b55f24ad1b4e70f17eb1717a4de76a8dadc5a27d764be7c44ff67b2c1c677",
        ),
        Artifact(
            "software.amazon.s3.analyticsaccelerator:analyticsaccelerator-s3:1.3.1",
            "4959a9747cbb479c73c3ffbcd479bee5b014f8b2880994585a8693fb9d24675e",
        ),
        Artifact(
            "org.apache.commons:commons-lang3:3.18.0",
            "4eeeae8d20c078abb64b015ec158add383ac581571cddc45c68f0c9ae0230720",
        ),
        Artifact(
            "org.apache.commons:commons-collections4:4.4",
            "1df8b9430b5c8ed143d7815e403e33ef5371b2400aadbe9bda0883762e0846d1",
        ),
        Artifact(
            "commons-io:commons-io:2.16.1",
            "f41f7baacd716896447ace9758621f62c1c6b0a91d89acee488da26fc477c84f",
        ),
        Artifact(
            "commons-codec:commons-codec:1.15",
            "b3e9f6d63a790109bf0d056611fbed1cf69055826defeb9894a71369d246ed63",
        ),
    ],
};

impl Artifact {
    fn coordinates(&self) -> [&'static str; 3] {
        let mut parts = self.0.split(':');
        [(); 3].map(|()| parts.next().expect("group:name:version"))
    }

    /// As in `slf4j-api`.
    pub fn name(&self) -> &'static str {
        self.coordinates()[1]
    }

    /// As in `slf4j-api-1.7.36.jar`.
    pub fn file_name(&self) -> String {
        let [_, name, version] = self.coordinates();
        format!("{name}-{version}.jar")
    }

    /// Its place in a repository.
    pub(crate) fn path(&self) -> String {
        let [group, name, version] = self.coordinates();
        format!("{}/{name}/{version}/{}", group.replace('.', "/"), self.file_name())
    }
}
