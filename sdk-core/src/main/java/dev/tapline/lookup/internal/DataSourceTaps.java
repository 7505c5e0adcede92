package dev.tapline.lookup.internal;

import dev.tapline.spi.Previewing;
import javax.sql.DataSource;

/** The service by which core offers the tap for any DataSource without depending on its module. */
public interface DataSourceTaps {
    Previewing on(DataSource dataSource);
}
