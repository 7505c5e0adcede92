<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tapline</groupId>
    <artifactId>tapline-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tapline-postgres</artifactId>
  <name>Tapline PostgreSQL</name>
  <description>The PostgreSQL tap and target.</description>

  <properties>
    <module.name>dev.tapline.postgres</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
    </dependency>
    <dependency>
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
