package dev.tapline.spi.internal;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.spi.Split;
import dev.tapline.state.State;
import java.util.List;
import java.util.Optional;

/** A tap that knows which files a state has loaded, and can read them again in that order and with those tags. */
public interface LoadedFiles {

    /**
     * How to read files again.
     *
     * @param files those that were asked for, as users know them
     * @param gone how many other loaded files it would read, if they were still there and had not been overwritten
     * @param interleaved the files that grew after others were loaded, so that the order of their rows is not known
     */
    record Plan(List<Split> splits, List<String> files, int gone, List<String> interleaved) {}

    /** Plans to read every file that is there, the loaded ones first. Its marks must not be saved. */
    Plan planEveryFile(CatalogStream stream, State from);

    /**
     * Plans to load files again, in place of their earlier rows.
     *
     * @param key a file's key or full name, or nothing for the files that had bad records
     * @param withLaterFiles whether to go on with the files that were loaded after them, which make no marks
     * @throws ConfigException if no loaded file has that key
     */
    Plan planReload(CatalogStream stream, State from, Optional<String> key, boolean withLaterFiles);
}
