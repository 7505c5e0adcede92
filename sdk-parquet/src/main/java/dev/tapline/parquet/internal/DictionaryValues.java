package dev.tapline.parquet.internal;

import java.nio.ByteBuffer;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;

/** The values of a page that holds their places in a dictionary. */
final class DictionaryValues extends ValuesReader {
    private final Dictionary dictionary;
    private final RunReader places;

    /** A page of nulls may have no bytes at all. */
    DictionaryValues(Dictionary dictionary, ByteBuffer page) {
        this.dictionary = dictionary;
        this.places = new RunReader(page, page.hasRemaining() ? page.get() : 0);
    }

    @Override
    public boolean readBoolean() {
        return dictionary.decodeToBoolean(places.next());
    }

    @Override
    public int readInteger() {
        return dictionary.decodeToInt(places.next());
    }

    @Override
    public long readLong() {
        return dictionary.decodeToLong(places.next());
    }

    @Override
    public float readFloat() {
        return dictionary.decodeToFloat(places.next());
    }

    @Override
    public double readDouble() {
        return dictionary.decodeToDouble(places.next());
    }

    @Override
    public Binary readBytes() {
        return dictionary.decodeToBinary(places.next());
    }

    @Override
    public void skip() {
        places.next();
    }
}
