package dev.tapline.files.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.TransientException;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalReadingTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeFile() throws IOException {
        Files.setLastModifiedTime(
                Files.writeString(folder.resolve("a.csv"), "1\n".repeat(1 << 17)), FileTime.fromMillis(0));
    }

    /** Only a collection of the heap frees such memory, and a service that polls a folder may go long without one. */
    @Test
    void listingsAndRangesLeaveNoMemoryOutsideTheHeap() {
        FileStore store = new FolderStore(folder);
        long gained = 0;
        for (int run = 0; run < 40; run++) {
            long before = directBytes();
            FileStore.Entry file = store.list("", key -> true).get(0);
            assertThat(new RangedBytes(store, file, 0).read()).isEqualTo('1');
            gained += Math.max(0, directBytes() - before);
        }

        assertThat(gained).isLessThan(4 << 20);
    }

    @Test
    void aRangeThatCouldNotBeFetchedGivesNoBytes() throws IOException {
        FileStore store = new FolderStore(folder);
        RangedBytes bytes = new RangedBytes(store, store.list("", key -> true).get(0), 0);
        Files.writeString(folder.resolve("a.csv"), "2\n");

        assertThatThrownBy(bytes::read).isInstanceOf(TransientException.class);
        assertThatThrownBy(bytes::read).isInstanceOf(TransientException.class);
    }

    private static long directBytes() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getTotalCapacity)
                .sum();
    }
}
