# shellcheck shell=bash disable=SC2154 # with-service sets `cache`.
# SeaweedFS, with one bucket. A `weed` on PATH is used; else micromamba installs one.

start() {
    local weed ports variable
    weed=$(command -v weed) || weed=$cache/seaweedfs/bin/weed
    [[ -x $weed ]] ||
        micromamba create -qy -p "$cache/seaweedfs" --override-channels -c conda-forge seaweedfs >&2
    read -ra ports < <(free_ports 8)

    # With its own keys and endpoint, no client looks for a real account or a metadata service.
    for variable in "${!AWS_@}"; do unset "$variable"; done
    export AWS_ACCESS_KEY_ID=service-key-id AWS_SECRET_ACCESS_KEY=service-secret-key
    export AWS_ENDPOINT_URL=http://127.0.0.1:${ports[6]} AWS_REGION=us-east-1
    export SERVICE_ROOT=s3a://howdah/service

    daemon seaweedfs env "HOME=$SERVICE_DIR" "$weed" -logtostderr server -dir="$SERVICE_DIR" \
        -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none \
        -master.port="${ports[0]}" -master.port.grpc="${ports[1]}" \
        -master.volumeSizeLimitMB=2048 -volume.max=64 -volume.minFreeSpace=100MiB \
        -volume.port="${ports[2]}" -volume.port.grpc="${ports[3]}" \
        -filer.port="${ports[4]}" -filer.port.grpc="${ports[5]}" \
        -filer.localSocket="$SERVICE_DIR/filer.sock" \
        -s3 -s3.port="${ports[6]}" -s3.port.grpc="${ports[7]}" -s3.port.iceberg=0 \
        -s3.localSocket="$SERVICE_DIR/s3.sock"
    await put howdah
    await put howdah/service/ready --data-binary ready
}

put() {
    curl --fail --silent --show-error --max-time 20 --noproxy '*' --request PUT \
        --aws-sigv4 "aws:amz:$AWS_REGION:s3" --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" \
        --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "${@:2}" "$AWS_ENDPOINT_URL/$1"
}
