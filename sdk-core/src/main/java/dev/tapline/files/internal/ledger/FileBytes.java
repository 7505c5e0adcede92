package dev.tapline.files.internal.ledger;

import dev.tapline.files.internal.format.ContentDigest;

/** Stands for a file's bytes: by their checksum or, where the ledger has none, by their ETag. */
record FileBytes(long size, long digest) {
    static FileBytes of(LoadedFile file) {
        return new FileBytes(
                file.listed().size(),
                file.content().map(ContentDigest::checksum).orElse(file.listed().version()));
    }
}
