package dev.tapline.jdbc.internal.write;

import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.Routing;

/** What the parts of one target share. */
record TargetContext(Database database, WriteDialect dialect, BulkLoader loader, Routing routing, LoadPolicy policy) {}
