package store

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/zstd"
	bolt "go.etcd.io/bbolt"
)

// key is a number that sorts in order.
func key(n uint64) []byte { return binary.BigEndian.AppendUint64(make([]byte, 0, 8), n) }

// numberOf is 0 for a key that damage has cut short.
func numberOf(key []byte) uint64 {
	if len(key) < 8 {
		return 0
	}
	return binary.BigEndian.Uint64(key)
}

// seal appends a checksum, since bbolt keeps none for values.
func seal(value []byte) []byte {
	return binary.LittleEndian.AppendUint32(value, crc32.ChecksumIEEE(value))
}

func unseal(sealed []byte) ([]byte, error) {
	end := len(sealed) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(sealed[:end]) != binary.LittleEndian.Uint32(sealed[end:]) {
		return nil, fmt.Errorf("%w: a record fails its checksum", ErrDamaged)
	}
	return sealed[:end], nil
}

func putJSON(bucket *bolt.Bucket, key []byte, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return bucket.Put(key, seal(encoded))
}

func fromJSON(sealed []byte, value any) error {
	encoded, err := unseal(sealed)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, value)
}

var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil,
			zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(256<<10))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		return decoder
	})
)

// pack is compressed JSON, for values that are large and seldom read.
func pack(value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return compressor().EncodeAll(encoded, nil), nil
}

func unpack(packed []byte, value any) error {
	encoded, err := decompressor().DecodeAll(packed, nil)
	if err == nil {
		err = json.Unmarshal(encoded, value) // a missing record decompresses to nothing, and fails here
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}
