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
pub const GROUPS: &[&Group] = &[&CLIENT];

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
